# Werewolf for seven language agents: two wolves, a seer and a doctor.
# Source: Xu and others, ICML 2024. Neither that deaths show nothing nor that the doctor may shield
# himself could be confirmed.
game:
  players: 7
  mafia: 2
  roles: [seer, doctor]
  start: night
  early_claims: false
  flip: none
  self_shield: true
