# Kaggle's Werewolf: two wolves among eight, a seer, and a doctor who may not repeat a shield.
# Source: the file balanced.yaml of kaggle-environments.
game:
  players: 8
  mafia: 2
  roles: [seer, doctor]
  start: night
  early_claims: false
  repeat_shield: false
