"""The format of model files, and the look-up of what they say."""
