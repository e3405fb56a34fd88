# Vengeful: five players with no night kill, and a shot for a townsperson lynched on day 1.
# Source: the mafiascum wiki's page Vengeful, which gives the town's chance. People won 25 of 65
# games as the town.
game:
  players: 5
  mafia: 2
  define: [{name: avenger, death: shoots_if_lynched_first}]
  roles: [flagbearer, avenger, avenger, avenger]
  nightless: true
columns:
  published: 40%
