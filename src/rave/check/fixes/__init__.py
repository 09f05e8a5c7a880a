"""Edits for the kinds of finding that have one right answer."""
