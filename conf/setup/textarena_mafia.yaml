# TextArena's Mafia: two mafia among six, with a cop and a doctor.
# Source: TextArena's game SecretMafia.
game:
  players: 6
  mafia: 2
  roles: [cop, doctor]
  start: night
  early_claims: false
  flip: none
