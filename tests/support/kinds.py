"""Generated tables with kinds of edges and of nodes."""

import numpy as np
import pandas as pd


def typed_ties(rule, seed=0, nodes=900, classes=3, degree=10, noise=0.1):
    """Random pairs, so that only a tie's type or sign tells anything. `noise` is the share of shuffled types."""
    random = np.random.default_rng(seed)
    label = random.integers(classes, size=nodes)
    source, target = random.integers(nodes, size=(2, nodes * degree // 2))
    alike = label[source] == label[target]
    values = {
        "alike": np.where(alike, "a", "b"),
        "sign": np.where(alike, 1, -1) * random.integers(1, 4, len(alike)),
        "source": np.array(list("abcdefgh"))[label[source]],
        "pair": np.array(list("abcdefgh"))[(label[source] + label[target]) % classes],
    }[rule]
    values = np.where(random.random(len(values)) < noise, random.permutation(values), values)
    edges = pd.DataFrame({"source": source, "target": target, "weight" if rule == "sign" else "type": values})
    return edges, pd.DataFrame({"id": range(nodes), "class": [f"c{code}" for code in label]})


def market(seed=0, buyers=240, labelled=0.4):
    """Buyers, of whom some have a class; and shops and devices, which buyers of one class tend to share.

    Gives the edges, the nodes, and every buyer's true class.
    """
    random = np.random.default_rng(seed)
    is_fraud, parts, ids = random.random(buyers) < 0.4, [], [f"buyer {number}" for number in range(buyers)]
    for kind, count, each in (("shop", 30, 4), ("device", 60, 1)):
        buyer = np.repeat(np.arange(buyers), each)
        half = is_fraud[buyer] ^ (random.random(len(buyer)) < 0.1)
        other = 2 * random.integers(count // 2, size=len(buyer)) + half
        parts.append(pd.DataFrame({"source": np.array(ids)[buyer], "target": [f"{kind} {number}" for number in other]}))
    edges, truth = pd.concat(parts, ignore_index=True), pd.Series(np.where(is_fraud, "fraud", "honest"), ids)
    nodes = pd.DataFrame({"id": [*ids, *edges["target"].unique()]})
    known = truth[random.random(buyers) < labelled]
    return edges, nodes.assign(kind=nodes["id"].str.split().str[0], **{"class": nodes["id"].map(known)}), truth
