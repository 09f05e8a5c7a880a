"""The data-flow engine. It names no language and no library: a front end brings those."""
