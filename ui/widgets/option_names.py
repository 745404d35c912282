"""What the options of reading are called, on the Data page and in the graph picker."""

ABOUT = {
    "weight": "What an edge weighs before any reweighting. This choice can even flip the sign of assortativity.",
    "layers": "Which files, sheets or relations give the edges. They are all over the same nodes.",
    "directions": "Tick this only if an edge runs from one end to the other, as a citation or a message does. In an "
    "undirected list, the order of the two ends can give the class away.",
    "features": "What is known about a node besides its class. The method auto weighs it along with the network.",
    "missing": "Values such as Unknown, which are no class. Empty cells, ? and NA are unlabelled anyway.",
    "keep_class": "For a class that is really called NA or -1, or that differs from another only in letter case.",
    "bins": "Cuts a class column of numbers, such as ages, into bins with about as many nodes each.",
    "log_weights": "ln(1 + weight), so that a few heavy edges do not outvote all others.",
    "keep_self_loops": "A loop always agrees with itself, so it raises assortativity. The first paper counted them.",
    "drop_unlabelled": "Leave this off if you want labels predicted for them.",
    "largest_component": "Keep the largest set of nodes that paths of edges connect.",
}
_WEIGHTS = {"none": "None: every edge is 1", "count": "The count of rows", "": "As the files have it"}


def weight_title(name: str) -> str:
    return _WEIGHTS.get(name, f"The column {name}")
