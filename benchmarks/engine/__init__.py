"""The engine beside its peers, and on awkward graphs."""
