"""The claim game, which stands in for the casework of Christiano (2018), part III and appendix.

`boards` states the model. `growth` lists the boards and `search` wins them, both through `solver`.
`proof` spreads that work over shards. `players` and `opponents` play it through the referee.
"""
