"""The C library that the engine itself runs on, for results that only it knows to the last bit.

It is given numbers alone, and none of the analysed code runs in it.
"""

import ctypes

LIBRARY = ctypes.CDLL(None, use_errno=True)
