"""How good can play with no private knowledge, or with whispers."""
