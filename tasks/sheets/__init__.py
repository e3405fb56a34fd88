"""Both sides' strategies as a sheet that people can follow.

`moments` plays the two strategies against each other, and `cases` gathers what one side lives
through into a tree, with like cases merged. `phrases` puts a case in words, `outline` unfolds the
likeliest, and `sheet` lays out the page. `task` adds its opening to a result.
"""
