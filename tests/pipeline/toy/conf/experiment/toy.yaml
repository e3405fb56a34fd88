# @package _global_
defaults:
  - override /game: toy
  - override /strategy: throw
