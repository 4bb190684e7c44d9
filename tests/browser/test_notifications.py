"""The browser's own subscribing needs its maker's servers, so that one call is stood in for."""

import json

import pytest
from playwright.sync_api import expect

from notify.push.models import Device
from tests.browser.conftest import require
from tests.notify.discord.conftest import Channel
from tests.notify.push.devices import ORIGIN, Browser

SUBSCRIBE = """
PushManager.prototype.subscribe = async (options) => {
  localStorage.key = options.applicationServerKey;
  return { toJSON: () => (%s) };
};
PushManager.prototype.getSubscription = async () => localStorage.key && { unsubscribe() {} };
"""


@pytest.fixture
def context(playwright):
    """Unlike the other tests' browser, it can reach 127.0.0.1, which it trusts as it would HTTPS."""
    only_loopback = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    found = require("chromium", "chromium-browser", "google-chrome")
    with playwright.chromium.launch(executable_path=found, args=only_loopback) as browser:
        yield browser.new_context()


def test_a_device_is_turned_on_shows_a_push_and_is_turned_off(table, site, settings, context):
    settings.PUBLIC_ORIGIN = ORIGIN
    Channel().connect(table)
    given = Browser().subscription
    name = settings.SESSION_COOKIE_NAME
    context.add_cookies([{"name": name, "value": table.player.client.cookies[name].value, "url": site.url}])
    context.grant_permissions(["notifications"])
    context.add_init_script(SUBSCRIBE % json.dumps({"endpoint": given.pop("endpoint"), "keys": given}))
    page = context.new_page()
    page.goto(f"{site.url}/notifications/")
    page.get_by_role("button", name="Turn on notifications").click()
    expect(page.get_by_text("This device. On since")).to_be_visible()
    with page.expect_response("**/notifications/devices/*"):
        page.get_by_label("My turn").uncheck()
    assert Device.objects.get().wants == ["call", "whisper", "mention"]

    story = table.player.url("table") + "#story"
    [worker] = context.service_workers
    shown = worker.evaluate(
        """async (url) => {
          const shown = [];
          registration.showNotification = async (title, options) => shown.push({ title, ...options });
          clients.openWindow = async (url) => shown.push(url);
          const data = JSON.stringify({ title: "Salt", body: "Your turn", url, tag: "salt" });
          const waits = [], waitUntil = (promise) => waits.push(promise);
          const fire = (event) => dispatchEvent(Object.assign(event, { waitUntil }));
          fire(new PushEvent("push", { data }));
          await Promise.all(waits);
          fire(Object.assign(new Event("notificationclick"), { notification: { ...shown[0], close() {} } }));
          await Promise.all(waits);
          return [shown[0].title, shown[0].body, shown[0].tag, shown[1]];
        }""",
        story,
    )
    assert shown == ["Salt", "Your turn", "salt", story]

    page.get_by_label("Your user ID").fill("pia")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#discord field-error")).to_contain_text("17 to 19 digits")
    page.get_by_label("Your user ID").fill("123456789012345678")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("You will be pinged.")).to_be_visible()

    page.get_by_role("button", name="Turn off").click()
    expect(page.get_by_role("button", name="Turn on notifications")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_label("My turn")).not_to_be_checked()
