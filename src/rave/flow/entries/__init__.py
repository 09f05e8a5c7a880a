"""Where runs start, and with which arguments."""
