"""The output formats of `rave check`."""
