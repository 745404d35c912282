"""What the scores that add or choose edges do to accuracy."""
