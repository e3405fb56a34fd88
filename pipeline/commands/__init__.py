"""The subcommands. Each module's docstring is its help, and it has `configure` and `main`."""
