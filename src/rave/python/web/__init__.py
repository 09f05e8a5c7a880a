"""How frameworks find the functions that they call, and what they give them."""
