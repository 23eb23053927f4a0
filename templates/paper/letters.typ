// Sets each text once, to learn whether the fonts have all its letters.
#set document(date: datetime(year: 2000, month: 1, day: 1))
#for words in json("data.json") { par(words) }
