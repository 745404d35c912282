"""From tables to a Graph."""
