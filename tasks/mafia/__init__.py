"""Mafia."""
