"""Tables of cells, which every format is read into."""
