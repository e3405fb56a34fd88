"""Avalon with public talk only."""
