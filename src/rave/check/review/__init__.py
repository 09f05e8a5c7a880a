"""What a series of edits has broken, and what has become of each finding since."""
