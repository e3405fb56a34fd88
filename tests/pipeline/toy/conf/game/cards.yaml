# Cards, for the tests of configs.
size: 9
start: day
shuffled: false
lists: []
rests: []
cards: []
