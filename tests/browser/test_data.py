"""The Data page in Chromium, and what becomes of an upload on Explore."""

from playwright.sync_api import expect

import assortlab as al
from tests.support.dashboard import choose, guarded_page, turn_to, visit, wait_idle
from tests.support.files import upload

# Most pairs that talk are in different teams, but most of the talk is within a team.
CALLS = "time,caller,callee\n" + "".join(
    f"{20 * n},{pair}\n" for n, pair in enumerate(["a,b", "c,d"] * 9 + ["a,c", "a,d", "b,c", "b,d"])
)
TEXTS = "from,to\na,b\nc,d\nd,e\n"
PEOPLE = "id,team,floor\na,x,1\nb,x,2\nc,y,1\nd,y,2\ne,y,1\n"


def drop(page, key, **files):
    given = [{"name": f"{name}.csv", "mimeType": "text/csv", "buffer": text.encode()} for name, text in files.items()]
    page.locator(f".st-key-{key} input[type=file]").set_input_files(given)
    expect(page.get_by_text(f"{given[0]['name']}: ").first).to_be_visible()
    wait_idle(page)


def expect_assortativity(page, **options):
    files = [upload(CALLS, "calls.csv"), upload(TEXTS, "texts.csv")]
    value = al.assortativity(al.load(files, nodes=upload(PEOPLE, "people.csv"), label="team", **options)).edge
    expect(page.get_by_test_id("stMain")).to_contain_text(f"{value:.3f} →")
    return value


def test_logs_are_uploaded_and_their_weight_and_layers_are_switched_on_explore(page, server, chromium):
    visit(page, server.url("data"))
    drop(page, "edge_files", calls=CALLS, texts=TEXTS)
    drop(page, "node_files", people=PEOPLE)
    page.get_by_role("button", name="team", exact=True).click()
    expect(page.get_by_text("5 nodes and 7 edges, unweighted")).to_be_visible()
    page.get_by_role("button", name="Explore it").click()
    assert expect_assortativity(page) < 0

    page.get_by_role("button", name="How it is read").click()
    choose(page, "weight", "The count of rows")
    assert expect_assortativity(page, weight="count") > 0
    expect(page.get_by_test_id("stSidebar")).to_contain_text("weighted by the number of rows")
    page.get_by_role("button", name="Remove calls.csv").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("5 nodes, 3 edges")
    expect_assortativity(page, weight="count", layers="texts")

    with guarded_page(chromium) as stranger:
        visit(stranger, page.url)
        expect(stranger.get_by_text("belongs to another browser")).to_be_visible()

    page.keyboard.press("Escape")
    turn_to(page, "Data")
    expect(page.get_by_text("“calls” is ready")).to_be_visible()


def test_a_bad_row_is_named_dropped_and_reported(page, server):
    visit(page, server.url("data"))
    drop(page, "edge_files", edges="from,to,weight\na,b,1\nb,c,lots\nc,a,2\n")
    expect(page.get_by_text("line 3: the weight 'lots' is not a number")).to_be_visible()
    page.get_by_role("button", name="Drop this row").click()
    expect(page.get_by_text("3 nodes and 2 edges")).to_be_visible()
    expect(page.get_by_text("Dropped 1 row, starting with edges.csv, line 3")).to_be_visible()


_CUT_OFF = """() => [...document.querySelectorAll('[class*=st-key-import_] :is(input, div, p)')]
    .filter(part => part.checkVisibility() && !part.children.length && part.scrollWidth > part.clientWidth + 1)
    .map(part => part.value || part.textContent).filter(Boolean)"""


def test_no_control_is_cut_off_and_unmatched_ids_can_be_downloaded(page, server):
    visit(page, server.url("data"))
    drop(page, "edge_files", texts=TEXTS)
    drop(page, "node_files", people="id,class\na,x\nb,x\nc,y\nd,y\nzoe,y\n")
    page.get_by_role("button", name="Unmatched ids (2)").click()
    with page.expect_download() as download:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").split() == ["id,only_in", "e,edges", "zoe,node", "table"]
    page.keyboard.press("Escape")
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 768})
        wait_idle(page)
        assert page.evaluate(_CUT_OFF) == []


def test_a_table_without_edges_is_linked_reported_and_explored(page, server):
    rows = (
        f"p{n},{n % 2 + n / 50:.2f},{n % 2 * 3 + n / 99:.2f},{'-' if n == 7 else 900 + n * n},{'xy'[n % 2]}"
        for n in range(40)
    )
    visit(page, server.url("data"))
    drop(page, "edge_files", plants="# by hand\nname,length,width,mass,species\n" + "\n".join(rows))
    expect(page.get_by_text("to each node's 10 nearest neighbours")).to_be_visible()
    expect(page.get_by_text("so 1 cell with '-' counted as empty")).to_be_visible()
    expect(page.get_by_role("tab", name="Left out (1)")).to_be_attached()
    page.get_by_role("tab", name="Guesses").click()
    expect(page.get_by_text("it has no edges, since it holds measurements")).to_be_visible()
    page.get_by_role("button", name="Explore it").click()
    expect(page.locator(".graph-view[data-settled=true]")).to_be_visible(timeout=60_000)
