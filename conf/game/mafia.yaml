# Mafia: a lynch each day, a kill each night, and roles shown on death.
name: mafia
players: 9 # everyone at the table
mafia: 2 # with their roleblockers; task=balance looks for this number instead
cops: 0 # each learns one player's side a night
doctors: 0 # each shields one player a night
vigilantes: 0 # town players who shoot at night
roleblockers: 0 # mafiosi who cancel one player's night action
serial_killers: 0 # they kill at night and play for themselves
start: day # or night
mafia_wins: parity # at half of the living; or majority, at more than half
lynch: forced # or optional: town may skip a lynch
nightless: false # nobody is killed at night
white_flag: false # town wins as soon as only one mafioso is left
self_shield: false # a doctor may shield himself
repeat_shield: true # a doctor may shield the same player two nights running
early_claims: true # with start=night, roles may be claimed before the first night
