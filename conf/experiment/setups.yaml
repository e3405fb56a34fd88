# @package _global_
# Every named setup under optimal play, beside the published figure where there is one.
# It takes about 13 minutes of one core with task.iterations=2500, and some four times that by default.
defaults:
  - override /game: mafia

sweep:
  setup:
    - aiwolf_5
    - bird_7p
    - c9
    - chinese_9
    - cop_13er
    - cop_9er
    - dethy
    - epicmafia_classic
    - even_odd_c9
    - f11
    - friends_and_enemies
    - kaggle_werewolf
    - lovers
    - matrix6
    - mountainous
    - newd3
    - nightless
    - original_newbie
    - pie_e7
    - red_flag
    - semi_nightless
    - solo_hooker
    - sport_mafia
    - textarena_mafia
    - two_of_four
    - vengeful
    - vigilante_10er
    - werewolf
    - werewolf_7
    - werewolf_arena
    - white_flag

table:
  columns: [setup, players, mafia, win_chance, fraction, published]
