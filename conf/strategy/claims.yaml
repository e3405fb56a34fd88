# Avalon: Merlin whispers the good players to each other, and good sorts out evil's claims in public.
name: claims
_tasks_:
  avalon:
    solve: perfectplay.tasks.avalon.claims.strategy.solve
    prove: perfectplay.tasks.avalon.claims.strategy.prove
    simulate: perfectplay.tasks.avalon.claims.strategy.simulate
    play: perfectplay.tasks.avalon.claims.strategy.play
