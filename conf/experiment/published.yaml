# @package _global_
# Check the numbers and claims of both posts, and the table of Carminati and others (EC 2024).
#
# `sweeps` computes, and knows no verdict. `claims` says in our words what each source states, and
# which rows test it. A claim with `minus` is about a gain or a gap, and one with `over` about a
# ratio. docs/findings.md discusses the outcome.
defaults:
  - override /game: mafia

sweeps:
  # Mafia without power roles.
  no_cop:
    task: balance
    zip:
      game.players: [100, 200, 500, 1000, 2000, 4000, 9000]
      columns.published: [null, null, null, "11", null, "21..22", "32..34"]
  huge: {task: balance, game.players: [10000, 1000000]}
  majority: {task: balance, game.players: 1000, game.mafia_wins: majority}
  fewer: {game.players: 1000, game.mafia: "range(1,499)"}
  more: {game.players: 1000, game.mafia: "range(2,500)"}
  sampled: {task: simulate, task.games: 1e4, game.players: 1000, game.mafia: 13}
  by_lot: {strategy: random, game.players: "5,6,7", game.mafia: 2}
  # No game lasts nine nights, but this makes the solver weigh every strategy of the town.
  any_lynch: {game.players: "5,6,7", game.mafia: 2, game.peaceful_nights: [[9]]}
  named:
    setup: [lovers, mountainous, nightless, red_flag, semi_nightless, vengeful, white_flag]
  lot_attacked:
    strategy: random
    task: simulate
    task.games: 2e4
    task.opponent: [rig, defect]
    game.players: 7

  # Mafia with a cop.
  cop_as_scripted:
    strategy: cabal_script
    task: balance
    game.cops: 1
    zip: {game.players: [100, 200, 500, 1000], columns.published: [null, null, null, "19"]}
  cop_as_described: &fair_cabal
    strategy: cabal
    task: balance
    game.cops: 1
    game.players: [100, 200, 500, 1000, 2000]
  cop_with_best_reveal: {<<: *fair_cabal, strategy.reveal: best}
  public_playing_on: {<<: *fair_cabal, strategy: public_cabal, strategy.play_on: true}
  script:
    strategy: cabal_script
    game.cops: 1
    game.players: 1000
    game.mafia: [15, 19, 23, 31, 62, 124, 248, 495]
  cabal: {strategy: cabal, game.cops: 1, game.players: 1000, game.mafia: [19, 20, 300]}
  public: {strategy: public_cabal, game.cops: 1, game.players: 1000, game.mafia: [1, 20]}
  plain: &hundred {strategy: cabal, game.cops: 1, game.players: 100, game.mafia: 5}
  lynch_found: {<<: *hundred, strategy.lynch_found: true}
  play_on: {<<: *hundred, strategy.play_on: true}
  worst_mafia: {<<: *hundred, task.opponent: any}
  small: {strategy: [cabal, public_cabal], game.cops: 1, game.players: 13}
  cabal_attacked:
    game.cops: 1
    game.players: 13
    task: simulate
    task.games: 1e4
    zip: {strategy: [cabal, cabal, public_cabal], task.opponent: [false_claim, hijack, honest]}
  seven: {strategy: cabal, game.cops: 1, game.players: 7}
  roles:
    game.players: 7
    zip:
      columns.added: [nobody, cop, doctor, vigilante, roleblocker]
      game.cops: [1, 2, 1, 1, 1]
      game.doctors: [0, 0, 1, 0, 0]
      game.vigilantes: [0, 0, 0, 1, 0]
      game.roleblockers: [0, 0, 0, 0, 1]

  # The Resistance.
  no_Merlin:
    game: resistance
    zip:
      game.players: &tables [5, 6, 7, 8, 9, 10]
      columns.published: ["30%", "33%", "26%", "16%", "29%", "17%"]
  mediator: {game: resistance, task: prove, game.players: *tables}
  examples:
    game: resistance
    strategy: three_guesses
    zip:
      game.players: [6, 7, 8, 9, 10]
      strategy.teams: [ABCD CDEF AEF, ABC DEF ABDE, ABCD EFGH ABCGH, ABCDE FGHI ABHI, ABCDE DEFG GHIJ]
  easy_fourth_quest:
    game: resistance
    zip:
      game.players: [7, 8, 9, 10]
      game.quests: [[2, 3, 3, 2, 4], [3, 4, 4, 2, 5], [3, 4, 4, 2, 5], [3, 4, 4, 2, 5]]
  refereed: {game: resistance, task: simulate, task.games: 1e4, game.players: 7}

  # Avalon.
  Merlin_whispers:
    game: avalon
    zip:
      game.players: *tables
      columns.published: ["2/3", "3/4", "3/4", "4/5", "5/6", "5/6"]
  claims: &proof {game: avalon, strategy: claims, task: prove, game.players: *tables}
  three_claims: {<<: *proof, task.most_claims: 3}
  one_claim:
    game: avalon
    strategy: one_claim
    task: prove
    game.players: *tables
    # good × evil, as the post asks.
    strategy.secrets: ${calc:'ceil(${game.players} / 3) * floor(2 * ${game.players} / 3)'}
    columns.n_squared_log_n: ${calc:'${game.players} ** 2 * log(${game.players}) / log(2)'}
  other_roles:
    game: avalon
    task: simulate
    task.games: 8e3
    game.players: 6
    game.roles: [[merlin, percival, morgana]]
  Merlin_speaks_in_public:
    game: avalon
    game.talk: public
    zip: {game.players: *tables, columns.published: ["23.7%", null, null, null, null, null]}
  Percival_and_Oberon:
    {game: avalon, game.talk: public, game.players: *tables, game.roles: [[merlin, percival, oberon]]}
  silent: {game: avalon, game.talk: public, strategy: three_guesses}
  ring: {game: avalon, game.talk: public, strategy: ring}
  lady: {game: resistance, game.lady: true}
  mordred: {game: avalon, game.players: [5, 6, 7], game.roles: [[merlin, mordred]]}
  two_mordreds: {game: avalon, game.players: [5, 6], game.roles: [[merlin, mordred, mordred]]}
  four_roles:
    {game: avalon, game.players: [5, 6], game.roles: [[merlin, percival, mordred, morgana]]}

  # Whispering channels, whose defaults are the post's examples.
  merkle: {game: merkle}
  memory: {game: memory}
  ballot: {game: ballot, game.responders: [honest, lying]}
  xor: {game: xor, game.evil: [1, 2, 3, 4], game.rounds: 200}

figures:
  fair_mafia:
    title: One cop makes the fair number of mafia a share of the table
    labels: [cop_with_best_reveal, cop_as_described, cop_as_scripted, no_cop]
    x: players
    x_label: Players
    y: fair_mafia
    y_label: Mafia in a fair game
    series: label
    log: [x, y]
    published: published
  avalon:
    title: What Merlin is worth to the good side, with and without whispering
    labels: [Merlin_whispers, Merlin_speaks_in_public, no_Merlin]
    kind: dots
    x: players
    x_label: Players
    y_label: Good's chance under optimal play
    series: label
    published: published

claims:
  - source: Irpan 2015, no power roles
    claims:
      - claim: Town gains nothing over a random lynch
        published: "0"
        label: any_lynch
        minus: {label: by_lot}
      - claim: Rigging the lot changes nothing
        published: "0"
        label: lot_attacked
        where: {against: rig}
        minus: &honest_lot {label: by_lot, where: {against: any, players: 7}}
      - claim: Mafia who defect only help the town
        published: ">= 0"
        label: lot_attacked
        where: {against: defect}
        minus: *honest_lot
      - claim: Each further mafioso costs the town
        published: "> 0"
        label: fewer
        minus: {label: more}
      - column: fair_mafia
        claims:
          - claim: 100 times the players, 10 times the mafia
            published: "10"
            tolerance: 0.25 # one mafioso in the smaller game
            label: huge
            where: {players: 1000000}
            over: {where: {players: 10000}}
          - claim: Mafia in a fair game of 1,000
            published: "11"
            label: no_cop
            where: {players: 1000}
            note: these are the rules of the post's own script
          - {claim: "Mafia in a fair game of 4,000", published: "21..22", label: no_cop, where: {players: 4000}}
          - {claim: "Mafia in a fair game of 9,000", published: "32..34", label: no_cop, where: {players: 9000}}
          - claim: Fair mafia in 1,000, if they need a majority
            published: "11"
            label: majority
            note: the rule in the prose does not explain it
      - claim: Town's chance with 11 mafia among 1,000
        published: "50%"
        games: 10000
        label: fewer
        where: {mafia: 11}
        note: sampling error does not explain the gap
      - claim: 10,000 games leave an interval over 1% wide
        published: "> 1%"
        label: sampled
        column: high
        minus: {column: low}

  - source: Irpan 2015, one cop
    claims:
      - column: fair_mafia
        claims:
          - claim: 4 times the players, 4 times the mafia
            published: "4"
            tolerance: 0.14 # one mafioso in the smaller game
            label: cop_as_described
            where: {players: 2000}
            over: {where: {players: 500}}
          - where: {players: 1000}
            over: {column: players}
            claims:
              - claim: The fair share of mafia, by the script
                published: "0.019336"
                tolerance: 0.0005 # the script rounds a share to whole players
                label: cop_as_scripted
              - {claim: The script's fair share is below 1/49, published: "< 1/49", label: cop_as_scripted}
              - claim: The fair share, by the strategy described
                published: "0.019336"
                tolerance: 0.0005
                label: cop_as_described
                note: the script's cabal can lynch its own members
              - claim: The share that a cop can make fair
                published: ">= 1/49"
                better: higher
                label: cop_with_best_reveal
                note: the cop reveals on the best day, far earlier
      - label: script
        games: 10000
        claims:
          - {claim: The script's chance at a share of 0.015469, published: "0.5870", where: {mafia: 15}}
          - {claim: The script's chance at a share of 0.019336, published: "0.4970", where: {mafia: 19}}
          - {claim: The script's chance at a share of 0.023203, published: "0.3983", where: {mafia: 23}}
          - {claim: The script's chance at a share of 0.030937, published: "0.2537", where: {mafia: 31}}
          - {claim: The script's chance at a share of 0.061875, published: "0.0240", where: {mafia: 62}}
          - {claim: The script's chance at a share of 0.12375, published: "0.0000", where: {mafia: 124}}
          - {claim: The script's chance at a share of 0.2475, published: "0.0000", where: {mafia: 248}}
          - {claim: The script's chance at a share of 0.495, published: "0.0000", where: {mafia: 495}}
      - claim: The strategy's chance at a share of 1/50
        published: "50%"
        tolerance: 0.05
        label: cabal
        where: {mafia: 20}
        note: only the script is near one half there
      - claim: Some outlive the hiding (players per round)
        published: "> 2"
        label: cabal
        where: {mafia: 300}
        column: players
        over: {column: hidden_rounds}
        note: a round kills two, so a share of 0.3 leaves no cabal
      - claim: Mafia gain nothing over random kills
        published: "0"
        label: worst_mafia
        minus: {label: plain}
      - label: cabal_attacked
        claims:
          - claim: A false cop claim costs the town nothing
            published: ">= 0"
            tolerance: 0.02 # no sample can show that a loss is exactly zero
            where: {strategy: cabal, against: false_claim}
            minus: &random_mafia {label: small, where: {against: random}}
          - claim: Hijacking the secret vote changes nothing
            published: "0"
            where: {strategy: cabal, against: hijack}
            minus: *random_mafia
          - claim: Play matches the model, in which a cleared majority never loses
            published: "0"
            where: {strategy: public_cabal, against: honest}
            minus: *random_mafia
      - claim: Optimal play beats the cabal, with 7 players
        published: "> 0"
        label: roles
        where: {cops: 1, doctors: 0, vigilantes: 0, roleblockers: 0}
        minus: {label: seven}
      - minus: {label: plain}
        claims:
          - {claim: Lynching found mafia first helps, published: "> 0", label: lynch_found}
          - {claim: Playing on beats a forfeit, published: "> 0", label: play_on}
          - claim: Found mafia bring the lesser part of wins
            published: "< 1/2"
            label: lynch_found
            over: {label: lynch_found}
      - claim: A public cabal can beat a share of 2%
        published: "> 0"
        label: public
        where: {mafia: 20}
      - claim: A public cabal is fair at some smaller share
        published: ">= 1/2"
        label: public
        where: {mafia: 1}
        note: this is against a single mafioso among 1,000
      - claim: A public cabal's fair count is linear too
        published: "4"
        tolerance: 0.25
        label: public_playing_on
        where: {players: 2000}
        column: fair_mafia
        over: {where: {players: 500}}
        note: if it plays on, 4 times the players take about twice the mafia

  - source: Irpan 2015, follow-ups (here 7 players, 2 mafia and a cop)
    published: open
    label: roles
    claims:
      - {claim: Town's chance with a doctor, where: {added: doctor, value_of: game}}
      - {claim: Town's chance with a second cop, where: {added: cop, value_of: game}}
      - {claim: Town's chance with a vigilante, where: {added: vigilante, value_of: game}}
      - {claim: Town's chance against a roleblocker, where: {added: roleblocker, value_of: game}}
      - claim: Town's chance against a serial killer
        unchecked: three sides have no single value; optimal play gives only a lower bound

  - source: mafiascum wiki, each setup's page
    label: named
    claims:
      - {claim: Town's chance in Lovers, published: "60%", where: {setup: lovers}}
      - {claim: Town's chance in Mountainous, published: "244/693", where: {setup: mountainous}}
      - {claim: Town's chance in Nightless, published: "1/3", where: {setup: nightless}}
      - {claim: Town's chance in Red Flag, published: "45%", where: {setup: red_flag}}
      - {claim: Town's chance in Semi-Nightless, published: "157/385", where: {setup: semi_nightless}}
      - {claim: Town's chance in Vengeful, published: "40%", where: {setup: vengeful}}
      - {claim: Town's chance in White Flag, published: "47.8%", where: {setup: white_flag}}

  - source: Christiano 2018, The Resistance
    claims:
      - label: no_Merlin
        where: {value_of: game}
        claims:
          - {claim: Good's chance with 5 players, published: "30%", where: {players: 5}}
          - {claim: Good's chance with 6 players, published: "33%", where: {players: 6}}
          - {claim: Good's chance with 7 players, published: "26%", where: {players: 7}}
          - {claim: Good's chance with 8 players, published: "16%", where: {players: 8}}
          - {claim: Good's chance with 9 players, published: "29%", where: {players: 9}}
          - {claim: Good's chance with 10 players, published: "17%", where: {players: 10}}
          - {claim: The count of winning deals for 5, published: "3/10", where: {players: 5}}
          - {claim: The count of winning deals for 9, published: "24/84", where: {players: 9}}
          - claim: Good players at a table of 5
            published: "5"
            where: {players: 5}
            column: players
            minus: {column: evil}
            note: a slip that the post's count does not use
          - {claim: Proposals outnumber the evil players, published: "> 0", column: rejections, minus: {column: evil}}
      - label: examples
        claims:
          - {claim: "ABCD, CDEF and AEF win this for 6", published: "5/15", where: {players: 6}}
          - {claim: "ABC, DEF and ABDE win this for 7", published: "9/35", where: {players: 7}}
          - {claim: "ABCD, EFGH and ABCGH win this for 8", published: "9/56", where: {players: 8}}
          - claim: ABCDE, FGHI and ABHI win this for 9
            published: "24/84"
            where: {players: 9}
            note: FGHI and ABHI can both be good; other teams reach it
          - {claim: "ABCDE, DEFG and GHIJ win this for 10", published: "35/210", where: {players: 10}}
      - claim: Three guesses win as much in full games of 7
        published: "9/35"
        label: refereed
      - claim: An easier two-fail quest would add nothing
        published: "0"
        label: easy_fourth_quest
        where: {players: [7, 8, 9, 10]}
        minus: {label: no_Merlin}
      - claim: Whispers add nothing without Merlin
        published: "0"
        label: mediator
        minus: {label: no_Merlin}

  - source: Christiano 2018, Avalon with whispering
    claims:
      - label: Merlin_whispers
        where: {value_of: game}
        claims:
          - {claim: Only a blind guess at Merlin beats 5 players, published: "2/3", where: {players: 5}}
          - {claim: Only a blind guess at Merlin beats 6 players, published: "3/4", where: {players: 6}}
          - {claim: Only a blind guess at Merlin beats 7 players, published: "3/4", where: {players: 7}}
          - {claim: Only a blind guess at Merlin beats 8 players, published: "4/5", where: {players: 8}}
          - {claim: Only a blind guess at Merlin beats 9 players, published: "5/6", where: {players: 9}}
          - {claim: Only a blind guess at Merlin beats 10 players, published: "5/6", where: {players: 10}}
      - {claim: Percival and Morgana change nothing for 6, published: "3/4", label: other_roles}
      - claim: Boards of up to 3 claims that need talk
        published: "0"
        label: three_claims
        column: boards
        minus: {column: boards_covered}
      - label: claims
        where: {all_boards: true}
        claims:
          - {claim: Plain claims are enough from 6 players, published: proved, column: proof, where: {players: [6, 7, 8, 9, 10]}}
          - {claim: Plain claims leave open boards for 5, published: "> 0", column: boards_open, where: {players: 5}}
          - {claim: Boards of 6 players that need talk, published: "0", column: boards_talk, where: {players: 6}}
          - claim: Boards of 7 that need further whispers
            published: "1"
            better: lower
            column: boards_open
            where: {players: 7}
            note: two public questions win that board
          - column: claims_done
            claims:
              - claim: Claims that can stand with 6 players
                published: "<= 4"
                better: lower
                where: {players: 6}
                note: &deleted good first deletes each claim that cannot be true
              - {claim: Claims that can stand with 7 players, published: "<= 7", better: lower, where: {players: 7}}
              - {claim: Claims that can stand with 8 players, published: "<= 6", better: lower, where: {players: 8}}
              - {claim: Claims that can stand with 9 players, published: "< 6", where: {players: 9}}
              - {claim: Claims that can stand with 10 players, published: "<= 8", better: lower, where: {players: 10}, note: *deleted}
              - claim: Claims for 7 are under (evil + 1) × N / good
                published: "< 7"
                where: {players: 7}
                note: the post's own casework meets this bound too
      - claim: Each player whispers N bits to each other
        unchecked: that pays for a claim; naming claimants adds more, and no run seeks the least
      - label: one_claim
        claims:
          - {claim: (good - 1)² secrets keep evil to one claim, published: proved, column: proof}
          - {claim: A round succeeds with good × evil values, published: ">= 1/2", column: round_success}
          - {claim: Bits with secrets over N² log N, published: "<= 1", column: bits_per_pair, over: {column: n_squared_log_n}}
      - claim: Each step of the appendix's casework
        unchecked: its conclusion is proved by another route, a search of every board
      - claim: Mordred, Percival and Morgana balance 5 or 6
        published: "1/3..2/3" # the post calls 2/3 balanced, and 3/4 not
        label: four_roles
        where: {value_of: game}
      - {claim: Good's chance with Mordred among 7, published: open, label: mordred, where: {players: 7, value_of: game}}
      - claim: Good's chance with the Lady of the Lake
        published: open
        label: lady
        note: this is for five players with no roles

  - source: Christiano 2018, Avalon without whispering
    claims:
      - {claim: Five players' chance with a silent Merlin, published: "20%", label: silent}
      - claim: Merlin gains by speaking, as in the ring
        published: "> 0"
        label: ring
        minus: {label: silent}
      - claim: Five players' chance, as Evan Chen found
        published: ">= 23.7%"
        better: higher
        label: Merlin_speaks_in_public
        where: {players: 5}
        note: ours comes from a search; his is not given
      - {claim: Good is the underdog at every table, published: "< 1/2", label: Merlin_speaks_in_public, where: {value_of: game}}
      - label: Percival_and_Oberon
        claims:
          - claim: Percival and Oberon balance 5
            published: "1/3..2/3"
            where: {players: 5}
            note: the post gives no range, but calls five players' 2/3 with whispering balanced
          - claim: Percival and Oberon balance 6 to 10
            published: "1/3..2/3"
            where: {players: [6, 7, 8, 9, 10]}
            note: the ceilings, 3/4 to 5/6, are 8 to 17 points too high, and from 8 players the floors are 5 to 17 too low

  - source: Christiano 2018, ways to whisper
    claims:
      - {claim: Minutes that 90 anagrams cost the two, published: "6", label: merkle, column: cost}
      - {claim: Minutes for one eavesdropper to crack them, published: "> 120", label: merkle, column: minutes_to_crack}
      - claim: A memory puzzle gives a good pair a secret
        published: "1"
        label: memory
        column: shared_chance
        note: otherwise no two of them track the same function
      - {claim: Coordinated evil knows a memory secret, published: "40%", label: memory, column: known_chance}
      - {claim: A ballot can give a good pair a secret, published: "> 0", label: ballot, where: {responders: honest}}
      - {claim: A ballot gives a secret even if evil lies, published: "> 0", label: ballot, where: {responders: lying}}
      - {claim: 200 lossy signals all but ensure a secret, published: "> 99%", label: xor}
      - claim: Nobody else learns a ballot's secret
        unchecked: no run computes it; it follows from a symmetry, which a test enumerates
      - claim: Old memories and public keys work too
        unchecked: the post gives no figures for them, and no game here has them
      - claim: Patient players whisper enough in an hour
        unchecked: it rests on experience; experiment=channels costs the formal channels
      - claim: Good wins even if evil overhears a part
        unchecked: the proofs take every whisper to be private

  - source: Carminati, Zhang, Farina, Gatti and Sandholm, EC 2024
    where: {value_of: game}
    claims:
      - where: {players: 5}
        claims:
          - {claim: "No roles, for 5", published: "3/10", label: mediator}
          - {claim: "Merlin, for 5", published: "2/3", label: Merlin_whispers}
          - {claim: "Merlin, Mordred, for 5", published: "731/1782", label: mordred}
          - {claim: "Merlin, two Mordreds, for 5", published: "5/18", label: two_mordreds}
          - {claim: "Merlin, Percival, Mordred, Morgana, for 5", published: "67/120", label: four_roles}
      - where: {players: 6}
        claims:
          - {claim: "No roles, for 6", published: "1/3", label: mediator}
          - {claim: "Merlin, for 6", published: "3/4", label: Merlin_whispers}
          - {claim: "Merlin, Mordred, for 6", published: "6543/12464", label: mordred}
          - {claim: "Merlin, two Mordreds, for 6", published: "99/340", label: two_mordreds}
          - {claim: "Merlin, Percival, Mordred, Morgana, for 6", published: open, label: four_roles}
