# Werewolf Arena: two wolves among eight, with a seer and a doctor.
# Source: github.com/google/werewolf_arena.
game:
  players: 8
  mafia: 2
  roles: [seer, doctor]
  start: night
  early_claims: false
  flip: none
  self_shield: true
