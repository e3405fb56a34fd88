"""Results as words and tables, for the terminal, exports and reports alike."""
