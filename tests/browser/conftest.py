import functools

import pytest
from playwright.sync_api import expect, sync_playwright

from ..programs import IN_CI
from .cutter import Cutter
from .harness import NO_BROWSER, FileServer, Server, launch, serve

expect.set_options(timeout=15_000)


def pytest_generate_tests(metafunc):
    """Repeats on the static site and in Firefox are exhaustive, unless marked `always=True`."""
    for marker_name, fixture, default, other in [
        ("also_in_firefox", "browser", "chromium", "firefox"),
        ("also_on_the_site", "url", "server", "site"),
    ]:
        if marker := metafunc.definition.get_closest_marker(marker_name):
            marks = [] if marker.kwargs.get("always") else pytest.mark.exhaustive
            values = [default, pytest.param(other, marks=marks)]
            metafunc.parametrize(fixture, values, indirect=True)


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def launched(playwright):
    return functools.cache(functools.partial(launch, playwright))


@pytest.fixture
def browser(request, launched):
    name = getattr(request, "param", "chromium")
    return launched(name) or (pytest.fail if IN_CI else pytest.skip)(NO_BROWSER[name])


@pytest.fixture(scope="package")
def server_url():
    with serve() as (address, _):
        yield address


@pytest.fixture(scope="package")
def site_url(site):
    files = FileServer(site)
    yield files.url
    files.stop()


@pytest.fixture
def url(request):
    """The app's address: on a server, or for a marked test also on the static site."""
    return request.getfixturevalue(f"{getattr(request, 'param', 'server')}_url")


@pytest.fixture
def server():
    """One for this test alone, which it may stop."""
    server = Server()
    server.start()
    yield server
    server.stop()


@pytest.fixture
def visitor(browser, url):
    """Makes visitors. Any console error or outside request of theirs fails the test.

    One `beside` another is a second tab of the same browser.
    """
    visitors = []

    def arrive(address=url, beside=None, **options):
        options = {"viewport": {"width": 1280, "height": 720}} | options
        context = beside.page.context if beside else browser.new_context(**options)
        visitors.append(Cutter(context.new_page(), address))
        return visitors[-1]

    yield arrive
    # Taken first, since closing cuts off whatever is still being fetched.
    faults = [fault for each in visitors for fault in each.faults]
    for context in {each.page.context for each in visitors}:
        context.close()
    assert faults == []


@pytest.fixture
def cutter(visitor):
    return visitor()
