"""The primitives for files, folders, descriptors and streams."""
