# EpicMafia's Classic: a cop and a doctor among seven, from a night start.
# Source: EpicMafia's setup Classic. The night start could not be confirmed.
game:
  players: 7
  mafia: 2
  roles: [cop, doctor]
  start: night
  early_claims: false
  lynch: optional
