_tasks_:
  cards:
    solve: card_game.Count
