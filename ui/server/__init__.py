"""What every page runs on: sign-in, settings, the cache and long work."""
