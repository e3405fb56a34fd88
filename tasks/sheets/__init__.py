"""Both sides' strategies as a sheet that people can follow.

`walk` plays the two strategies against each other in all their `ways`, and `cases` gathers the
`moments` that one side lives through into a tree, with like cases merged. `phrases` puts a case in
words, `outline` unfolds the likeliest, and `sheet` lays out the page. `task` adds its opening to a
result.
"""
