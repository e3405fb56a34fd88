# @package _global_
# How many players can be added to a quest before the whispering proof fails, for 5 to 12 players.
defaults:
  - override /game: avalon
  - override /strategy: claims
  - override /task: prove
game:
  # The official quests, with players added. Eleven and twelve players start from those for ten.
  quests: >-
    ${calc:'[[(2,3,2,3,3), (2,3,4,3,4), (2,3,3,4,4), (3,4,4,5,5)][min(${game.players}, 8) - 5][n - 1]
    + ${columns.added} * ("${columns.quest}" in ("%d" % n, "all")) for n in (1, 2, 3, 4, 5)]'}
task:
  stop_at_open: true
  most_rows: 0

sweep:
  columns.quest: ["1", "2", "3", "4", "5", all]
  columns.added: [-1, 0, 1, 2, 3, 4]

sweeps:
  whole:
    zip:
      game.players: [5, 6, 7, 8, 9, 10, 11, 12]
      game.evil: [2, 2, 3, 3, 3, 4, 4, 4]
  # Five evil players have millions of boards. An open one among the small ones settles a row, and
  # any other row is `unfinished`.
  five_evil:
    game.players: [11, 12]
    game.evil: 5
    task.most_claims: 5

table:
  columns: [players, evil, quest, added, quests, proof, claims_done, boards_open]
  sort: [players, quest, added]
  rows: 300

figures:
  proved:
    title: Whether the proof holds with players added to a quest
    kind: heat
    labels: [whole]
    x: quest
    series: added
    y: proof
    panels: players
