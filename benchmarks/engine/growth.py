"""How the classifiers' time grows with ten times the classes, ten times the nodes, and widely differing weights."""

from collections.abc import Iterator
from dataclasses import replace

import assortlab as al

from ..harness import Options, Row, processor_time, seconds, times
from . import shapes

FAMILIES = (
    *(f"prior-{relational}-relaxation" for relational in ("wvrn", "prn", "cdrn", "nobayes", "nlb")),
    *("prior-wvrn-iterative", "prior-nobayes-iterative", "prior-wvrn-gibbs"),
    *("vote2", "harmonic", "spreading", "linbp", "link", "deepwalk", "refex2", "auto"),
)


def runs(name: str) -> int:
    """Enough splits to fill a batch."""
    return 16 if name.endswith("relaxation") else 2


def evaluate(graph: al.Graph, name: str) -> None:
    """At 35% labelled, on a copy from which nothing is derived yet."""
    al.evaluate(replace(graph), scores="none", classifiers=name, ratios=0.35, runs=runs(name))


def _pair(name: str, small: al.Graph, large: al.Graph) -> tuple[str, float]:
    less, more = (processor_time(lambda graph=graph: evaluate(graph, name))[0] for graph in (small, large))  # type: ignore[misc]
    return f"{seconds(less)} to {seconds(more)}", more / less


def run(options: Options) -> Iterator[Row]:
    nodes = 1000 if options.quick else 10_000
    by_classes = [shapes.make("plain", nodes * 2 // 5, classes) for classes in (12, 120)]
    by_nodes = [shapes.make("hubs", size) for size in (nodes, 10 * nodes)]
    for name in FAMILIES:
        evaluate(shapes.make("plain", 200), name)
        (first, with_classes), (second, with_nodes) = _pair(name, *by_classes), _pair(name, *by_nodes)
        most = 25 if name in ("prior-cdrn-relaxation", "prior-nobayes-relaxation") else 15
        result, met = f"{times(with_classes)}; {times(with_nodes)}", with_classes < most and with_nodes < 15
        yield Row(f"`{name}`", f"{first}; {second}", result, f"under {most}×; under 15×", met)
    measured, ratio = _pair("harmonic", *(shapes.make(shape, 2 * nodes) for shape in ("plain", "wide weights")))
    yield Row("`harmonic`, from equal weights to weights twelve orders of magnitude apart", measured, times(ratio))
