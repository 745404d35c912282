"""What the options of reading are called, on the Data page and in the graph picker."""

import assortlab as al

ABOUT = {name: option.tooltip for name, option in al.io.OPTIONS.items()}
_WEIGHTS = {"none": "None: every edge is 1", "count": "The count of rows", "": "As the files have it"}


def weight_title(name: str) -> str:
    return _WEIGHTS.get(name, f"The column {name}")
