# The number of players that makes the game fair for game.mafia, and the two chances around one half.
name: balance_players
games: null # balance by simulation, with this many games for each count that is tried
half_width: null # or by simulation to this precision
