"""Layer 1: detectors, and the merger of their findings."""
