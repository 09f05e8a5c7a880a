"""Layer 3: bounded model checking."""
