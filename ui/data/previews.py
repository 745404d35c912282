"""The first rows of each file, with the controls that correct the guess of its columns."""

from functools import partial

import streamlit as st

import assortlab as al

from ..server import settings, text
from .answers import UNANSWERED, Answers

_ROWS = 4
_FIRST_ROW = {True: "Names the columns", False: "Is data"}


def show(previews: list[al.io.Preview], source: al.io.Source | al.InputError, said: Answers) -> None:
    doubted = source.option if isinstance(source, al.io.Question) else ""
    for side, column in zip(("edges", "nodes"), st.columns(2, gap="medium"), strict=True):
        shown = [preview for preview in previews if preview.of == side]
        tables = [preview for preview in shown if preview.is_table]
        titles = [text.markdown(f"{preview.file}: {preview.rows:,} rows") for preview in shown]
        if len(shown) == 1:
            column.caption(titles[0])
        for preview, place in zip(shown, column.tabs(titles) if len(shown) > 1 else [column], strict=False):
            place.dataframe(preview.head.head(_ROWS), row_height=26)
            if not preview.adjustable or (side == "nodes" and preview is not shown[-1]):
                continue
            number = [each is preview for each in tables].index(True)
            with place.container(horizontal=True):
                if side == "nodes":
                    found = source.id_column if isinstance(source, al.io.Source) else None
                    guess = None if doubted == "id" else found or preview.guess["id"]
                    said.ask(st.selectbox, "Node id", "id", guess, options=preview.columns)
                else:
                    _ends(preview, number, len(tables), said)
                option = "header" if side == "edges" else "node_header"
                _first_row(option, None if doubted == option else preview.has_header, number, len(tables), said)


def _ends(preview: al.io.Preview, number: int, count: int, said: Answers) -> None:
    for option, title in (("source", "One end"), ("target", "The other end")):
        if count == 1:
            said.ask(st.selectbox, title, option, preview.guess.get(option), options=preview.columns)
            continue
        answers = said.options.get(option, "," * (count - 1)).split(",")

        def choose(name: str, option: str = option, answers: list[str] = answers) -> None:
            answers[number] = str(preview.columns.index(name) + 1)
            said.set(option, ",".join(answers))

        chosen = preview.columns[int(answers[number]) - 1] if answers[number] else preview.guess.get(option)
        key, blank = f"import_{option}_{number}", {} if chosen else UNANSWERED
        settings.show(st.selectbox, title, key, chosen, on_change=choose, options=preview.columns, **blank)


def _first_row(option: str, has_header: bool | None, number: int, count: int, said: Answers) -> None:
    """With several files it shows what became of this one, whatever the answer for them all."""
    key, details = f"import_{option}" + f"_{number}" * (count > 1), UNANSWERED if has_header is None else {}
    settings.show(
        st.selectbox,
        "The first row",
        key,
        has_header,
        on_change=partial(said.set, option),
        options=[True, False],
        format_func=_FIRST_ROW.get,
        **details,
    )
