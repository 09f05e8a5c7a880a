"""The whole input of a run, as bytes."""
