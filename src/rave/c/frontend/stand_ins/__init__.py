"""Analyse a file whose headers are missing, with stand-ins for what they would declare."""
