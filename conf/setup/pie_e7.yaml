# Pie E7: a cop and a doctor against a roleblocker, among seven.
# Source: the mafiascum wiki's page Pie E7. The cards were confirmed from a game bot's list of
# setups, and not from that page.
game:
  players: 7
  mafia: 2
  roles: [cop, doctor, roleblocker]
  lynch: optional
