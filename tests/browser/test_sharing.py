"""Links, and the page that needs no server."""

import numpy as np
import pytest
from playwright.sync_api import expect

from app.data.examples import EXAMPLES
from hclust_core import agglomerate

CLIPBOARD = {"permissions": ["clipboard-read", "clipboard-write"]}
LARGE = "\n".join(f"{x} {y}" for x, y in np.random.default_rng(0).random((900, 2)))


def copied_link(cutter):
    cutter.choose("Share")
    cutter.press("Copy link")
    return cutter.page.evaluate("navigator.clipboard.readText()")


@pytest.mark.also_on_the_site
def test_a_link_restores_the_view_with_its_own_data(visitor):
    first = visitor(**CLIPBOARD).show("name;x\nZoé;0\nBob;2,5\nCy;7\nDi;20", "?linkage=ward")
    first.open_tab("Working")
    first.type_into("Height", "10")
    first.zoom_in("scatter", 7, 0)
    second = visitor(copied_link(first)).open()
    expect(second.status).to_have_text(first.status.text_content())
    expect(second.page.get_by_role("tabpanel")).to_contain_text("{Zoé} and C₂ = {Bob}")
    expect(second.button("Show all")).to_be_visible()
    assert second.line == 10


@pytest.mark.also_on_the_site
def test_a_link_pasted_over_the_same_view_brings_its_own_data(visitor):
    link = copied_link(visitor(**CLIPBOARD).show("1 5 20 21"))
    cutter = visitor().show("2 6 30 31")
    cutter.page.goto(cutter.page.url + "#" + link.partition("#")[2])
    expect(cutter.status).to_contain_text("{20} joins {21}")


def test_data_too_large_for_a_link_say_so_yet_outlive_a_reload(cutter):
    cutter.show(LARGE).choose("Share")
    expect(cutter.page.get_by_text("too large to go inside a link")).to_be_visible()
    cutter.page.reload()
    expect(cutter.ready().status).to_contain_text("of 899")


@pytest.mark.also_on_the_site
def test_the_downloaded_page_works_from_disk(visitor, tmp_path):
    live = visitor().open()
    live.choose("Share")
    file = tmp_path / "page.html"
    file.write_bytes(live.download("Download as a page"))
    cutter = visitor(file.as_uri(), offline=True).open()
    cutter.expect_clusters(3)
    points = EXAMPLES["twenty-points"].load(0, 0).points
    cutter.choose("Ward")
    cutter.choose("√(2Δ)")
    cutter.choose("Single")
    tree = agglomerate(points, "single")
    cutter.drag_line(float(tree.ruler.lines[14]))
    assert cutter.numbers_drawn("scatter", points.tolist()) == tree.cut(k=6).tolist()
    cutter.press("Restart", "Step")
    expect(cutter.status).to_contain_text(f"at height {tree.heights[0]:.4g}")
    cutter.page.get_by_label("Speed").select_option("200")
    cutter.press("Play")
    cutter.expect_clusters(1)


@pytest.mark.also_on_the_site
def test_a_label_cannot_break_out_of_the_downloaded_page(visitor, tmp_path):
    live = visitor().show("name,x\n</script><b>,1\n<!--,2\nc,5")
    live.choose("Share")
    file = tmp_path / "page.html"
    file.write_bytes(live.download("Download as a page"))
    assert visitor(file.as_uri()).open().texts("dendrogram")[:2] == ["</script><b>", "<!--"]


def test_the_downloaded_page_runs_where_only_inline_scripts_may(visitor, tmp_path):
    live = visitor().open()
    live.choose("Share")
    policy = "script-src 'unsafe-inline'; style-src 'unsafe-inline'"
    meta = f'<head><meta http-equiv="Content-Security-Policy" content="{policy}">'
    file = tmp_path / "page.html"
    file.write_bytes(live.download("Download as a page").replace(b"<head>", meta.encode(), 1))
    cutter = visitor(file.as_uri(), bypass_csp=False).open()
    cutter.press("Step")
    cutter.expect_clusters(2)
    cutter.type_into("Height", "0.1")
    cutter.expect_clusters(20)


def test_a_link_is_copied_without_the_clipboard_api_or_else_shown(visitor):
    cutter = visitor(**CLIPBOARD).open("?data=iris")
    cutter.page.evaluate("void (navigator.clipboard.writeText = () => Promise.reject())")
    assert "data=iris" in copied_link(cutter)
    cutter.page.evaluate("void (document.execCommand = () => false)")
    expect(cutter.page.locator("#copy-link.done")).to_be_hidden()
    offered = []
    cutter.page.on(
        "dialog", lambda dialog: (offered.append(dialog.default_value), dialog.dismiss())
    )
    cutter.press("Copy link")
    cutter.settle()
    assert ("data=iris" in offered[0], cutter.page.locator("#copy-link.done").count()) == (True, 0)
