"""Each node's few nearest others, found without comparing all pairs and without regard to the nodes' order."""
