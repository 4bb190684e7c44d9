import os
import shutil

import pytest
from django.conf import settings
from playwright.sync_api import expect, sync_playwright

from tests.cast import Table

# Playwright runs an event loop in the test's thread, which Django would take for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
expect.set_options(timeout=10_000)

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 880}


@pytest.fixture(scope="module")
def browser():
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not found:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(
            "Browser tests need Chromium on PATH, and there is none."
        )
    with sync_playwright() as playwright:
        # Not localhost, which browsers trust with features that plain HTTP on a home network lacks.
        yield playwright.chromium.launch(
            executable_path=found,
            args=["--host-resolver-rules=MAP table.test 127.0.0.1, MAP * ~NOTFOUND", "--no-proxy-server"],
        )


@pytest.fixture
def visit(browser, site):
    """`visit(member, path)` opens a page in a browser context of its own. A console error fails the test."""
    contexts, errors, origin = [], [], f"http://table.test:{site.port}"

    def note(message):
        # Chromium also logs every refusal and lost connection, which tests bring about on purpose.
        if message.type == "error" and not message.text.startswith(
            ("Failed to load", "Response Status", "htmx:")
        ):
            errors.append(message.text)

    def open_page(member=None, path="/", *, phone=False, **options):
        context = browser.new_context(base_url=origin, **{"viewport": PHONE if phone else DESKTOP, **options})
        contexts.append(context)
        context.set_default_timeout(15_000)
        if member:
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": member.client.cookies[name].value, "url": origin}])
        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("dialog", lambda dialog: dialog.accept())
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
