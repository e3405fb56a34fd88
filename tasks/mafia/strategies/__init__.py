"""How town can play Mafia.

Each `strategy` is the module of that name, with `solve`, `simulate` and `balance`. They pick among
three methods, each with its solvers and samplers: `no_roles`, `one_cop` and `power_roles`.
"""
