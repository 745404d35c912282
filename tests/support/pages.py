"""Reading Compare, Transfer and Papers as AppTest holds them."""

import json
import re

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


def figure(app, key):
    (spec,) = (
        chart.proto.spec for chart in app.get("plotly_chart") if re.search(rf"-{key}(-\w{{8}})?$", chart.proto.id)
    )
    return json.loads(spec)


def series(traces, part="y"):
    """The values of each line, or set of points, that has markers and an entry in the legend, by its title."""
    drawn = (trace for trace in traces if "legendgroup" in trace and trace.get("showlegend", True))
    return {trace["name"]: trace[part] for trace in drawn}


def traces(app):
    return [json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart")]
