# Even/Odd C9: a cop and a doctor who act on alternate nights, among seven.
# Source: the mafiascum wiki's page Even/Odd C9.
game:
  players: 7
  mafia: 2
  roles: [odd_night_cop, even_night_doctor]
  lynch: optional
