# Mafia: a lynch each day, a kill each night, and roles shown on death.
name: mafia
players: 9 # everyone at the table
mafia: 2 # with their special cards; task=balance looks for this number instead
cops: 0 # each learns one player's side a night
doctors: 0 # each shields one player a night
vigilantes: 0 # town players who shoot at night
roleblockers: 0 # mafiosi who cancel one player's night action
serial_killers: 0 # they kill at night and play for themselves
roles: [] # further special cards, such as [godfather,one_shot_cop]
lists: [] # lists of further cards, of which one is drawn in secret: [[cop],[doctor],[]]
define: [] # roles of your own, such as [{name: paladin, ability: guard, vests: 1}]
start: day # or night
mafia_wins: parity # at half of the living; majority: at more; wipe_out: also once town's roles or plain cards are gone
lynch: forced # or optional: town may skip a lynch
kill: forced # or optional: the mafia may spare everyone
flip: role # what a death shows; or side, or none
nightless: false # nobody is killed at night
peaceful_nights: [] # the same for single nights, counted from 1
white_flag: false # town wins as soon as only one mafioso is left
lynches_to_win: null # town also wins once it has lynched this many mafia
self_kill: false # the mafia may attack their own
self_shield: false # a doctor or witch may save himself
repeat_shield: true # a doctor may shield the same player two nights running
head_start: false # each cop begins with one town player cleared
early_claims: true # with start=night, roles may be claimed before the first night
position: null # a file that says what has happened so far
