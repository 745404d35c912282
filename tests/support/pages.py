"""Reading Compare, Transfer and Papers as AppTest holds them."""

import json

from tests.support.dashboard import app_test


def opened(page, **settings):
    app = app_test(page, **settings)
    assert not app.exception and not app.error
    return app


def tables(app):
    return "".join(element.proto.body for element in app.get("html") if 'class="figures' in element.proto.body)


def words(app):
    elements = (*app.subheader, *app.markdown, *app.caption, *app.info, *app.warning)
    return " ".join(element.value for element in elements).replace("\\", "")


def line_charts(app):
    return [json.loads(one.proto.json) for one in app.get("bidi_component") if one.proto.component_name == "lines"]


def values(panel, part="y"):
    """Of each series in a panel of a line chart."""
    return [[point[part] for point in series["points"]] for series in panel["series"]]


def traces(app):
    return [json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart")]
