"""Ways of labelling a graph, and what Predict makes of them."""
