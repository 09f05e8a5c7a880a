"""Layer 3 for C without labels: candidates become assertions, which ESBMC decides."""
