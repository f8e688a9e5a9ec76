"""The page in a course site's sandboxed frame, and the licences that it shows."""

import contextlib
import json
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from .harness import ROOT, FileServer

ASSIGNMENT_FRAGMENT = (ROOT / "tests/app/files/homework/link-1.txt").read_text().strip()
MINIMAL_SANDBOX = "allow-scripts allow-same-origin"


@pytest.fixture
def open_frame(browser, tmp_path):
    """Returns a function that opens a URL in a sandboxed frame, and returns the page and frame."""
    with contextlib.ExitStack() as stack:

        def open_url(url, sandbox, *, is_same_origin=False):
            page = stack.enter_context(browser.new_context()).new_page()
            html = f'<iframe src="{url}" sandbox="{sandbox}" width="1200" height="680"></iframe>'
            if is_same_origin:
                page.goto(urljoin(url, "/static/js/bokeh-api.min.js"))
                page.evaluate("(html) => (document.body.innerHTML = html)", html)
            else:
                (tmp_path / "index.html").write_text(html)
                server = FileServer(tmp_path)
                stack.callback(server.stop)
                page.goto(server.url)
            return page, page.frame_locator("iframe")

        yield open_url


@pytest.mark.parametrize(
    ("is_same_origin", "expected_verdict", "expected_notice"),
    [
        (False, "Check that your file is among your downloads", "If it is not"),
        (True, "could not be saved", "was not saved"),
    ],
)
def test_blocked_download_is_not_reported_as_saved(
    open_frame, url, is_same_origin, expected_verdict, expected_notice
):
    page, frame = open_frame(
        url + ASSIGNMENT_FRAGMENT, MINIMAL_SANDBOX, is_same_origin=is_same_origin
    )
    downloads = []
    page.on("download", lambda download: downloads.append(download))
    frame.get_by_label("Your name", exact=True).fill("Ada")
    frame.get_by_role("button", name="Save my answers").click()
    expect(frame.get_by_text(expected_verdict)).to_be_visible()
    expect(frame.get_by_text("Your file has been made")).to_be_hidden()
    expect(frame.get_by_text(expected_notice)).to_be_visible()

    frame.get_by_role("button", name="Copy its text").click()
    expect(frame.locator("#copy-file.done")).to_be_visible()
    page.evaluate("document.body.prepend(document.createElement('textarea'))")
    page.locator("textarea").press("ControlOrMeta+v")
    assert json.loads(page.locator("textarea").input_value())["name"] == "Ada"
    assert downloads == []


def test_documented_sandbox_allows_downloads_and_forms(open_frame, url):
    page, frame = open_frame(f"{url}?tab=learn", f"{MINIMAL_SANDBOX} allow-downloads")
    frame.locator("#problem-code input").fill("nonsense")
    frame.locator("#problem-code input").press("Enter")
    expect(frame.locator("#notice")).to_contain_text("code")
    frame.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        frame.get_by_role("button", name="Newick").click()
    assert download.value.path().read_text().startswith("(")

    frame.get_by_label("Display and keys").click()
    frame.get_by_role("button", name="Licences").click()
    frame.get_by_text("GNU General Public License 2").click()
    expect(frame.get_by_text("END OF TERMS AND CONDITIONS")).to_be_visible()
    frame.get_by_role("button", name="Close the licences").click()
    expect(frame.get_by_role("dialog")).to_have_count(0)


@pytest.mark.also_on_the_site(always=True)
def test_frame_without_an_origin_names_the_missing_permission(open_frame, url):
    _, frame = open_frame(url, "allow-scripts")
    banner = frame.locator("#connection")
    expect(banner.get_by_text("allow-same-origin")).to_be_visible()
    assert f"open {url} in a new tab" in banner.inner_text()
    assert not {"network,", "proxy"} & set(banner.inner_text().split())
