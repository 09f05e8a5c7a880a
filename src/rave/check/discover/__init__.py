"""Which files a check is about, how they are built, and what has changed."""
