# Solo Hooker: a cop against a lone roleblocker, among five.
# Source: EpicMafia's setup Solo Hooker. The night start could not be confirmed.
game:
  players: 5
  mafia: 1
  roles: [cop, roleblocker]
  start: night
  early_claims: false
