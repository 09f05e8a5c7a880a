"""The meaning of each form of the intermediate language."""
