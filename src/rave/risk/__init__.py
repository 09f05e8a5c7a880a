"""Layer 2: the risk priority score and its tiers."""
