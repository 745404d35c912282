"""Controls and panels that several pages show."""
