"""Layer 1: what can go wrong, and where."""
