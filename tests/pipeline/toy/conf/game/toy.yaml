# Dice, for the pipeline's tests.
name: toy
sides: 6
dice: 2
rounds: 3
faces: null
