"""What the library keeps during a run, and the contracts that say how its calls can fail."""
