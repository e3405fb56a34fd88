name: throw
pause: 0.0
trouble: none
charm: null
souvenir: false
_tasks_:
  toy:
    solve: toy_game.Throw
