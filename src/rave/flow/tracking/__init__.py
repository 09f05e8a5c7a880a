"""Where data comes from, and how it passes through libraries and stores."""
