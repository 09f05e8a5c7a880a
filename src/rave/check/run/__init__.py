"""Where the engines run: workers, and the cache of their results."""
