"""Guards, records and their owners, and what is judged from the table of routes."""
