# @package _global_
# What each house rule and further role is worth to six players with two mafia, a cop and a doctor.
defaults:
  - override /game: mafia

game:
  players: 6
  mafia: 2
  cops: 1
  doctors: 1

sweeps:
  default rules: {}
  night start: {game.start: night}
  night start, no claims before it: {game.start: night, game.early_claims: false}
  doctor may shield himself: {game.self_shield: true}
  no repeated shield: {game.repeat_shield: false}
  a roleblocker: {game.roleblockers: 1}
  a vigilante for the doctor: {game.doctors: 0, game.vigilantes: 1}
  no doctor: {game.doctors: 0}
  no doctor, optional lynch: {game.doctors: 0, game.lynch: optional}

figures:
  mafia_house_rules:
    title: The town's chance under optimal play
    kind: dots
    x: label
