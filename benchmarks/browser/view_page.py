"""A page with nothing but the graph view, which benchmarks/browser/view.py serves."""

import numpy as np
import streamlit as st

import assortlab as al
from benchmarks.browser.view import CLASSIFIER, RATIO, random_graph
from ui import graph_view
from ui.server import cache
from ui.widgets import graph_picker

name = st.query_params["graph"]
graph = cache.cached(random_graph)(int(name)) if name.isdecimal() else graph_picker.open_graph(name)
known = np.zeros(graph.node_count, bool)
known[graph.index(al.known_ids(graph, RATIO))] = True
if st.toggle("Draw"):
    graph_view.show(graph, score=st.query_params.get("score", "jaccard"), classifier=CLASSIFIER, known=known)
