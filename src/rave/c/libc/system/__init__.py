"""The primitives for the process and what surrounds it: threads, clocks, addresses."""
