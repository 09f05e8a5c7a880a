"""How a library is called by a caller that keeps to its rules."""
