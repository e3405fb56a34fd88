"""The claim game."""
