"""Writing the Parquet store. `perfectplay.analysis` reads it."""
