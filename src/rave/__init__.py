"""RAVE-Code: detect weaknesses, score their risk, verify them."""
