"""Libraries whose calls take more than a model file to describe."""
