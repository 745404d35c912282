"""Networks as they come: another graph, kinds of edges and of nodes, and dates."""
