# Avalon: as `claims`, with whispered secrets that keep each evil player to one claim.
name: one_claim
secrets: null # how many values a secret can take: by default evil * good * (good - 1)
_tasks_:
  avalon:
    solve: perfectplay.tasks.avalon.strategies.whispering.one_claim.solve
    prove: perfectplay.tasks.avalon.strategies.whispering.one_claim.prove
    simulate: perfectplay.tasks.avalon.strategies.whispering.one_claim.simulate
    play: perfectplay.tasks.avalon.strategies.whispering.one_claim.play
