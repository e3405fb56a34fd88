"""How town can play Mafia.

Each `strategy` is the module of that name, with `solve`, `simulate` and `balance`. They pick among
three fast paths, `no_roles`, `one_cop` and `power_roles`, which refuse what they do not implement.
`lineup` plays the rest through the referee.
"""
