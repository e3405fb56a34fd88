defaults:
  - game: mafia
  - strategy: optimal
  - task: solve
  - setup: null
  - cluster: auto
  - tracking: mlflow
  - _self_
  - experiment@_global_: null

seed: 0
store: results # a folder, or an s3:// address
name: null # the sweep's name; by default the experiment's
output: null # a .parquet, .csv, .md or .tex copy of the table
dry_run: false # only say what is stored and what is left to do
