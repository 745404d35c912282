"""Reports to send: each is one HTML file without scripts, which opens offline and prints."""
