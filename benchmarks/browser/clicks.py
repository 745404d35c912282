"""Explore in Chromium: from a click on another score or classifier until the picture has changed."""

from collections.abc import Iterator
from statistics import median
from typing import Any

import assortlab as al
from tests.support.dashboard import guarded_page, launched, running, visit, wait_idle

from ..harness import Options, Row, seconds

# The picker, the option, and the score and classifier that the picture then shows. None has been computed before.
_CLICKS = (
    ("score", "Structural equivalence", "equivalence prior-wvrn-relaxation"),
    ("score", "Diffusion", "ppr prior-wvrn-relaxation"),
    ("score", "Best edges only", "sparsify prior-wvrn-relaxation"),
    ("score", "Forman curvature", "curvature prior-wvrn-relaxation"),
    ("score", "Adamic–Adar", "aa prior-wvrn-relaxation"),
    ("relational", "Network-only Bayes (nobayes)", "aa prior-nobayes-relaxation"),
    ("score", "Clustering coefficient", "cc prior-nobayes-relaxation"),
    ("inference", "Iterative", "cc prior-nobayes-iterative"),
    ("relational", "Class distribution (cdrn)", "cc prior-cdrn-iterative"),
)
_WATCH = """showing => {
    window.answered = new Promise(resolve => document.addEventListener('pointerup', event => {
        const look = () => {
            const hosts = [...document.querySelectorAll('[data-testid^=stBidiComponent]')];
            const views = hosts.map(host => host.shadowRoot?.querySelector('.graph-view'));
            if (views.some(view => view?.dataset.showing === showing)) {
                requestAnimationFrame(() => resolve(performance.now() - event.timeStamp));
            } else requestAnimationFrame(look);
        };
        look();
    }, {once: true, capture: true}));
}"""


def _click(page: Any, key: str, option: str, showing: str) -> float:
    box = page.locator(f".st-key-{key} input")
    box.click()
    box.fill(option)
    choice = page.get_by_role("option").filter(has_text=option).first
    choice.hover()
    page.evaluate(_WATCH, showing)
    choice.click()
    taken = page.evaluate("window.answered") / 1000
    wait_idle(page)
    return taken


def run(options: Options) -> Iterator[Row]:
    with launched() as browser, running() as server, guarded_page(browser) as page:
        every = []
        # On karate first, so that the kernels are loaded.
        for dataset in ("karate", *al.datasets.PAPER_GRAPHS[-1 if options.quick else 0 :]):
            visit(page, server.url(dataset=dataset))
            taken = [_click(page, key, option, f"{dataset} {showing}") for key, option, showing in _CLICKS]
            if dataset != "karate":
                every += taken
                measured = f"median of {len(taken)} clicks {seconds(median(taken))}"
                yield Row(dataset, measured, f"slowest {seconds(max(taken))}")
        yield Row(
            f"**All {len(every)} clicks**", f"**median {seconds(median(every))}**", f"slowest {seconds(max(every))}"
        )
        for dataset in () if options.quick else ("karate", "cora-all"):
            visit(page, server.url(dataset=dataset, runs=4))
            others = {
                entry.name: _click(page, "classifier", entry.title, f"{dataset} jaccard {entry.name}")
                for entry in al.list_classifiers()
                if entry.group != al.list_classifiers()[0].group and not entry.needs_features
            }
            if dataset != "karate":
                second, slowest = sorted(others, key=others.__getitem__)[-2:]
                measured = f"median {seconds(median(others.values()))}, `{second}` {seconds(others[second])}"
                result = f"`{slowest}` {seconds(others[slowest])}"
                yield Row(f"{dataset}, the {len(others)} other classifiers", measured, result)
