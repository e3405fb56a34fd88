# Avalon: Merlin whispers the good players to each other, and good sorts out evil's claims in public.
name: claims
_tasks_:
  avalon:
    solve: perfectplay.tasks.avalon.strategies.whispering.claims.solve
    prove: perfectplay.tasks.avalon.strategies.whispering.claims.prove
    simulate: perfectplay.tasks.avalon.strategies.whispering.claims.simulate
    play: perfectplay.tasks.avalon.strategies.whispering.claims.play
