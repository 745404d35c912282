"""Helpers that know nothing of graphs: validation, threads, atomic writes, registries."""
