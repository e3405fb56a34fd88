"""Whispering channels."""
