"""Say in plain words whether a score helps, from the paired differences."""
