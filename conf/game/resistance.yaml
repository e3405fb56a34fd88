# The Resistance: Avalon with no roles. A null is taken from the official table for the number of players.
name: resistance
players: 5 # outside 5 to 10, give evil and quests too
evil: null # how many of the players are evil
quests: null # the five team sizes, such as [3,4,4,5,5]
fails: null # the fail cards that fail each quest: [1,1,1,2,1] from seven players, else all 1
rejections: null # rejected teams in a row that win for evil: 5, or evil + 1 if that is more
roles: [] # with any role, the game is Avalon
talk: private # private: players may whisper; public: everyone hears everything
lady: false # the Lady of the Lake: after quests 2, 3 and 4 her holder learns one player's side
position: null # a file that says what has happened so far
