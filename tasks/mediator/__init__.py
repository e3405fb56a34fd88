"""The game between a trusted mediator and evil, derived from any `Game`.

Good players tell the mediator in private all that they learn, and do as it says. Evil players may
tell it anything that a good one could have learnt. With private messages this has the value of the
game at the table (Carminati, Zhang, Farina, Gatti and Sandholm, "Hidden-Role Games: Equilibrium
Concepts and Computation", EC 2024).

`turns` states that game with every seat named, and `silence` its turns before the first claims.
`gambit` writes it out. `opening`, `symmetry` and `rulebook` give it up to the names of the seats.
Where lies are too many, it takes some claims `bare`.
"""
