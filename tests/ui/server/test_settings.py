"""Settings in the URL, and users' text in Markdown."""

import pytest
from streamlit.testing.v1 import AppTest

from ui.server import text


def script():
    import streamlit as st

    from ui.server import settings

    settings.restore(st.session_state.get("page", "First"))
    st.session_state["got"] = {
        "score": settings.choice("score", "Score", {"none": "No reweighting", "jaccard": "Jaccard"}),
        "runs": settings.number("runs", "Runs", low=1, high=500, default=100),
        "ratio": settings.number("ratio", "Ratio", low=0.01, high=0.9, default=0.1, widget=st.slider),
        "loops": settings.switch("loops", "Loops"),
        "only": settings.choices("only", "Only", ["a,b", "c"], default=["c"]),
    }
    settings.choice("dataset", "Dataset", ["digits", "karate"])
    st.session_state["links"] = [settings.link_to("First", ratio=0.5, **more) for more in ({}, {"dataset": "karate"})]


DEFAULTS = {"score": "none", "runs": 100, "ratio": 0.1, "loops": False, "only": ["c"]}


def opened(**link):
    app = AppTest.from_function(script, default_timeout=60)
    app.query_params.update(link)
    assert not app.run().exception
    return app


def test_a_link_made_by_the_widgets_gives_the_same_settings_in_a_new_session():
    app = opened()
    assert (app.session_state["got"], app.query_params) == (DEFAULTS, {})
    app.selectbox(key="score").select("jaccard").run()
    app.number_input(key="runs").set_value(7).run()
    app.slider(key="ratio").set_value(0.35).run()
    app.toggle(key="loops").set_value(True).run()
    app.multiselect(key="only").select("a,b").run()
    wanted = {"score": "jaccard", "runs": 7, "ratio": 0.35, "loops": True, "only": ["c", "a,b"]}
    assert app.session_state["got"] == opened(**app.query_params).session_state["got"] == wanted


def test_an_empty_choice_is_not_the_default():
    app = opened().multiselect(key="only").unselect("c").run()
    assert opened(**app.query_params).session_state["got"]["only"] == []


def turn_to(app, page, **link):
    """The navigation clears the URL; a link replaces it."""
    app.query_params.clear()
    app.query_params.update(link)
    app.session_state["page"] = page
    return app.run().session_state["got"]


def test_the_graph_goes_along_to_another_page_and_the_rest_waits_on_its_own():
    app = opened(score="JACCARD", runs="7", dataset="karate", loops="true")
    assert turn_to(app, "Second") == DEFAULTS | {"loops": True}
    assert set(app.query_params) == {"dataset", "loops"}
    app.number_input(key="runs").set_value(9).run()
    assert turn_to(app, "First") == DEFAULTS | {"score": "jaccard", "runs": 7, "loops": True}
    assert turn_to(app, "Second")["runs"] == 9


def test_a_link_says_all_the_settings():
    app = opened(score="jaccard", runs="7", dataset="karate", loops="true", weight="none")
    turn_to(app, "Second")
    assert app.session_state["links"] == [
        {"dataset": ["karate"], "loops": ["true"], "weight": ["none"], "ratio": ["0.5"]},
        {"dataset": ["karate"], "ratio": ["0.5"]},
    ]
    assert turn_to(app, "First", dataset="karate", ratio="0.5") == DEFAULTS | {"ratio": 0.5}


def test_another_graph_drops_on_every_page_what_was_about_the_last():
    app = opened(runs="7", dataset="karate", weight="none", node="3")
    turn_to(app, "Second")
    app.selectbox(key="dataset").select("digits").run()
    turn_to(app, "First")
    assert set(app.query_params) == {"dataset", "runs"}


def test_a_browser_that_still_sends_its_old_url_undoes_nothing():
    app = opened(runs="7").number_input(key="runs").set_value(8).run()
    app.query_params["runs"] = "7"
    assert app.run().session_state["got"]["runs"] == 8


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("runs", value) for value in ("0", "501", "1.5", "", "many", "9" * 5000)),
        *(("ratio", value) for value in ("nan", "inf", "-0.1")),
        ("score", "jacard"),
        ("loops", "perhaps"),
        ("only", ["c", "d"]),
    ],
    ids=lambda value: str(value)[:10],
)
def test_a_bad_value_gets_a_message_that_stays_until_the_next_change(name, value):
    app = opened(**{name: value})
    assert app.session_state["got"] == DEFAULTS
    assert name not in app.query_params
    assert f"{name}=" in app.warning[0].value
    assert len(app.run().warning) == 1
    assert not app.number_input(key="runs").set_value(3).run().warning


MARKUP = [
    "**bold** _it_ `code` ~~gone~~ $x^2$ <b>tag</b> &amp; a\\*b | c",
    "[link](/x) ![image](/y.png) http://localhost/z www.example.test ada@example.test",
    ":smile: :material/home: :red[red] :streamlit: a -> b -- c >= d",
    *("# heading", "- item", "+ item", "1. item", "2024) item", "> quote", "---", "```"),
]


def test_markup_in_a_users_text_is_shown_as_it_was_typed(page, tmp_path):
    from tests.support.dashboard import ROOT, STREAMLIT, running, visit

    lines = [f"st.markdown({text.markdown(line)!r})" for line in MARKUP]
    (tmp_path / "app.py").write_text("\n".join(["import streamlit as st", *lines]))
    (tmp_path / ".streamlit").mkdir()
    (tmp_path / ".streamlit/config.toml").write_text((ROOT / ".streamlit/config.toml").read_text())
    with running(STREAMLIT, cwd=tmp_path) as server:
        visit(page, server.url())
        shown = page.get_by_test_id("stMarkdownContainer")
        assert [line.replace("\N{WORD JOINER}", "") for line in shown.all_inner_texts()] == MARKUP
        assert not shown.locator("p *, :scope > :not(p)").count()
