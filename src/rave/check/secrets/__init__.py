"""Keep the passwords and keys that are written in the source out of all that a check writes."""
