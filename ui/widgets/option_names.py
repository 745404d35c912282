"""What the options of reading are called, on the Data page and in the graph picker."""

ABOUT = {
    "weight": "What an edge weighs before any reweighting. This choice can even flip the sign of assortativity.",
    "log_weights": "ln(1 + weight), so that a few heavy edges do not outvote all others.",
    "keep_self_loops": "A loop always agrees with itself, so it raises assortativity. The first paper counted them.",
    "drop_unlabelled": "Leave this off if you want labels predicted for them.",
    "largest_component": "Keep the largest set of nodes that paths of edges connect.",
}
_WEIGHTS = {"none": "None: every edge is 1", "count": "The count of rows", "": "As the files have it"}


def weight_title(name: str) -> str:
    return _WEIGHTS.get(name, f"The column {name}")
