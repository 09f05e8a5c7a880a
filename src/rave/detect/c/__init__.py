"""Layer 1 for C: a typed syntax tree, its data flow, and the candidates that follow."""
