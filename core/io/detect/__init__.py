"""The guesses: what the rows and columns of a table mean. Each is a list of rules; see `rules.py`."""
