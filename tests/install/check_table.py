"""The shipped example study gives a table that pdflatex compiles. It takes minutes, so it runs only when named.

Needs the Debian package texlive-latex-recommended.
"""

import subprocess

import pandas as pd
import pytest

import assortlab as al
from tests.support.dashboard import ROOT
from tests.support.studies import COMMAND

PAPER = r"""\documentclass{article}
\usepackage{booktabs}
\begin{document}
\begin{table}\caption{%s}\input{table}\end{table}
\end{document}
"""


def compile_table(folder):
    caption = (folder / "table.tex").read_text("utf-8").splitlines()[1].removeprefix(r"% \caption{")[:-1]
    (folder / "paper.tex").write_text(PAPER % caption, "utf-8")
    words = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(words, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and (folder / "paper.pdf").stat().st_size > 1000, done.stdout


@pytest.mark.data
def test_the_example_study_gives_a_table_that_compiles(tmp_path):
    study, plugin = ROOT / "examples/benchmarks.toml", ROOT / "examples/two_hops.py"
    outputs = ["-o", "results.csv", "--table", "table.tex", "--ranks", "ranks.csv"]
    subprocess.run([*COMMAND, "sweep", study, "--plugin", plugin, *outputs], cwd=tmp_path, check=True)
    cells = al.sweeps.read_table(tmp_path / "results.csv")
    assert len(cells) == 20 and set(cells["runs"]) == {10}
    assert set(cells.loc[cells["metric"] == "auc", "dataset"]) == {"minesweeper", "tolokers"}
    assert pd.read_csv(tmp_path / "ranks.csv")["method"][0] == "auto"
    table = (tmp_path / "table.tex").read_text("utf-8")
    assert table.count(r"$\pm$") == 21 and "Two hops (ours)" in table and "tolokers (AUC)" in table
    compile_table(tmp_path)


def test_every_title_and_awkward_names_compile(tmp_path):
    methods = [("none", entry.name) for entry in al.list_classifiers()]
    methods += [(entry.name, "[my]_own*") for entry in al.list_scores()]
    cells = pd.DataFrame(methods, columns=["score", "classifier"]).assign(ratio=0.5, runs=2, accuracy=0.5)
    al.export.methods_table({r"R&D_50% #1 \input{x} $^~": cells, "Zürich": cells[1:]}).save(tmp_path / "table.tex")
    compile_table(tmp_path)
