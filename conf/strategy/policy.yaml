# Good is played by a Python class of your own.
name: policy
policy: null # module.Class
_tasks_:
  mafia:
    simulate: perfectplay.tasks.mafia.refereed.simulate
    play: perfectplay.tasks.mafia.refereed.play
    exploit: perfectplay.tasks.mafia.refereed.exploit
  resistance: &quests
    simulate: perfectplay.tasks.avalon.refereed.simulate
    play: perfectplay.tasks.avalon.refereed.play
    exploit: perfectplay.tasks.avalon.refereed.exploit
  avalon: *quests
