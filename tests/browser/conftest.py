import os
import shutil

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.browser.proxy import HOST, Proxy
from tests.cast import Table

# Playwright runs an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
expect.set_options(timeout=10_000)

PHONE = {"width": 360, "height": 740}
DESKTOP = {"width": 1280, "height": 880}


def require(*names):
    """The path of the first of these programs that is installed."""
    found = next(filter(None, map(shutil.which, names)), None)
    if not found:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop(f"This test needs {' or '.join(names)} on PATH, and there is none.")
    return found


@pytest.fixture
def proxy(site):
    with Proxy(site.port) as running:
        yield running


def chromium(playwright):
    # The shell is the same engine with no window around it, and opens a page for a third of the work.
    found = require("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    # Not localhost, which browsers trust with features that plain HTTP on a home network lacks.
    return playwright.chromium.launch(
        executable_path=found,
        args=["--host-resolver-rules=MAP table.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"],
    )


# Not for the whole session: while it runs, this thread can start no event loop of its own.
@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="package")
def browser(playwright):
    with chromium(playwright) as running:
        yield running


@pytest.fixture
def visit(browser, site):
    """`visit(member, path)` opens a page in a browser context of its own. A console error fails the test."""
    contexts = []
    errors = []

    def note(message):
        # Chromium also logs every refusal and lost connection, which tests bring about on purpose.
        if message.type == "error" and not message.text.startswith(
            ("Failed to load", "Response Status", "htmx:")
        ):
            errors.append(message.text)

    def open_page(member=None, path="/", *, phone=False, through=None, **options):
        origin = f"http://{HOST}:{(through or site).port}"
        context = browser.new_context(base_url=origin, **{"viewport": PHONE if phone else DESKTOP, **options})
        contexts.append(context)
        context.set_default_timeout(15_000)
        if member:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": member.client.cookies[name].value, "url": origin}])
        context.on("console", note)
        context.on("weberror", lambda error: errors.append(str(error.error)))
        context.on("dialog", lambda dialog: dialog.accept())
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def table(site):
    """The cast, committed so that the server's threads see it."""
    return Table()
