# Mountainous: two mafia among twelve, and no roles.
# The mafiascum wiki's page Mountainous gives the town 244/693.
game: {players: 12, mafia: 2, lynch: optional}
