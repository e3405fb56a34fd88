# A proof of the chance of winning, with a certificate for `perfectplay verify`.
name: prove
most_claims: null # Avalon: stop after boards of this many claims; if larger ones exist, nothing is proved
stop_at_open: false # Avalon: stop after the first number of claims that has an open board
most_rows: 1000000 # Avalon: past this many boards, count the rest and list only some open ones
