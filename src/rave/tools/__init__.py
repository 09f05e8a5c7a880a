"""Processes under limits, the run cache, and one adapter per analyser."""
