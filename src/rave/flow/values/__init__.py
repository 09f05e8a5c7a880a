"""Abstract values, the heap, and text with its contexts."""
