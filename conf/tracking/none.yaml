# Parquet only. `perfectplay sync` can log the sweep later.
name: none
