# @package _global_
# The lists of roles that one box of Avalon can deal, with whispering and without, nearest to a fair
# game first. Without Percival, Morgana is a plain minion. Add game.players=7 for one table size.
# All take some 20 minutes of one core; task.iterations=10000 narrows the largest games' bounds.
defaults:
  - override /game: avalon
task:
  iterations: >-
    ${calc:'1000 if ${game.players} > (7 if "oberon" in ${game.roles} else 9) else 10000'}

sweep:
  game.players: range(5,11)
  game.roles:
    - []
    - [oberon]
    - [merlin]
    - [merlin, percival]
    - [merlin, percival, morgana]
    - [merlin, oberon]
    - [merlin, percival, oberon]
    - [merlin, percival, morgana, oberon]
    - [merlin, mordred]
    - [merlin, percival, mordred]
    - [merlin, percival, mordred, morgana]
    - [merlin, mordred, oberon]
    - [merlin, percival, mordred, oberon]
    - [merlin, percival, mordred, morgana, oberon]
  game.talk: [private, public]
  skip_refused: true

# How often good won, and in how many games, among people who could not whisper. A 95% interval is
# about 3 points on each side at 1,000 games, and 8 at 150.
columns:
  people_from: avalongame.online, by github.com/WhoaWhoa/avalonlogs
  people: >-
    ${calc:'{
    (): {5: 0.555, 6: 0.495, 7: 0.411},
    ("merlin",): {5: 0.433, 6: 0.454, 7: 0.366},
    ("merlin", "mordred"): {5: 0.335, 6: 0.362},
    ("merlin", "percival", "morgana"): {5: 0.454, 6: 0.487, 7: 0.435, 8: 0.396, 9: 0.529},
    ("merlin", "percival", "morgana", "oberon"): {7: 0.492},
    ("merlin", "percival", "mordred", "morgana"): {5: 0.394, 6: 0.44, 7: 0.418, 8: 0.387, 9: 0.406},
    ("merlin", "percival", "mordred", "morgana", "oberon"): {7: 0.474, 8: 0.47, 9: 0.491, 10: 0.341},
    }.get(${game.roles}, {}).get(${game.players})'}
  people_games: >-
    ${calc:'{
    (): {5: 384, 6: 279, 7: 129},
    ("merlin",): {5: 453, 6: 372, 7: 183},
    ("merlin", "mordred"): {5: 170, 6: 138},
    ("merlin", "percival", "morgana"): {5: 1228, 6: 1094, 7: 828, 8: 444, 9: 140},
    ("merlin", "percival", "morgana", "oberon"): {7: 264},
    ("merlin", "percival", "mordred", "morgana"): {5: 943, 6: 1192, 7: 509, 8: 434, 9: 362},
    ("merlin", "percival", "mordred", "morgana", "oberon"): {7: 656, 8: 479, 9: 171, 10: 290},
    }.get(${game.roles}, {}).get(${game.players})'}

table:
  nearest: 0.5
  columns: [players, roles, talk, win_chance, people, people_games]

figures:
  avalon_roles:
    title: Perfect play, and people on avalongame.online (github.com/WhoaWhoa/avalonlogs)
    kind: dots
    where:
      roles:
        - []
        - [merlin]
        - [merlin, mordred]
        - [merlin, percival, morgana]
        - [merlin, percival, morgana, oberon]
        - [merlin, percival, mordred, morgana]
        - [merlin, percival, mordred, morgana, oberon]
    x: roles
    x_label: Roles
    y_label: Good's chance
    series: talk
    panels: players
    published: people
