# @package _global_
# Avalon for five and six players, beside the table of Carminati and others (EC 2024).
defaults:
  - override /game: avalon

sweeps:
  five:
    game.players: 5
    zip:
      game.roles: &roles
        - []
        - [merlin]
        - [merlin, mordred]
        - [merlin, mordred, mordred]
        - [merlin, percival, mordred, morgana]
      columns.published: ["3/10", "2/3", "731/1782", "5/18", "67/120"]
  six:
    game.players: 6
    zip:
      game.roles: *roles
      columns.published: ["1/3", "3/4", "6543/12464", "99/340", "open"]

table:
  columns: [players, roles, published, win_chance]

figures:
  avalon_published:
    title: Good's chance under optimal play, with the published values as rings
    kind: dots
    x: roles
    series: players
    published: published
