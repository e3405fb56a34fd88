# Another name for Mafia.
defaults:
  - mafia
