"""Which functions servers and other libraries call, and with what."""
