"""`rave hook`. The client must start quickly, so it loads nothing of the checker."""
