name: best
_tasks_: {heist: {solve: heist.solve}}
