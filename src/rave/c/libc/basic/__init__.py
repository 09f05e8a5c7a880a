"""The primitives for memory, text, numbers and mathematics."""
