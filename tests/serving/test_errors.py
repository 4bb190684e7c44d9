import logging

import pytest
from django.test import Client

from twofold.serving.logs import Scrubbed

pytestmark = pytest.mark.urls("tests.serving.urls")


def assert_styled(response, status, title):
    assert response.status_code == status
    assert f"<h1>{title}</h1>" in response.text
    assert "twofold.css" in response.text


def test_refusals_and_failures_are_styled_pages(table):
    assert_styled(table.player.client.get("/nowhere/"), 404, "Not found")
    assert_styled(table.player.client.post(table.player.url("invite")), 403, "Not allowed")
    assert_styled(Client(enforce_csrf_checks=True).post("/sign-in/"), 403, "Not allowed")
    assert_styled(Client(raise_request_exception=False).get("/broken/join/x/"), 500, "Something broke")


@pytest.mark.parametrize("address", ["/join/a%00b/", "/nowhere%00", "/odds/?roll=2d8%00", "/?%00"])
def test_a_nul_in_an_address_is_a_bad_request(http, address):
    response = http.get(address)
    assert (response.status_code, "NUL" in response.text) == (400, True)


def test_a_failure_is_logged_with_its_cause_and_without_its_code(http, caplog):
    caplog.handler.setFormatter(Scrubbed())
    response = http.get("/broken/join/Kq_3-secret/")
    assert (response.status_code, "the cause" in response.text) == (500, False)
    assert "RuntimeError: the cause" in caplog.text
    assert "/broken/join/[hidden]/" in caplog.text
    assert "Kq_3" not in caplog.text


@pytest.mark.parametrize(
    "line",
    [
        "Forbidden: /rpg/join/x-c0ffee/",
        "Internal Server Error: /api/invites/x-c0ffee/accept",
        "/link/x_c0ffee/",
        "/sign-in/?next=%2Fjoin%2Fc0ffee%2F",
        "Authorization: Bearer c0ffee",
        f"no such token twofold_{'c0ffee' * 10}",
        "POST https://discord.com/api/webhooks/1234/a-c0ffee?wait=true",
    ],
)
def test_secrets_are_taken_out_of_messages_and_tracebacks(line):
    error = ValueError(line)
    record = logging.makeLogRecord({"msg": "%s", "args": (line,), "exc_info": (ValueError, error, None)})
    written = Scrubbed().format(record)
    assert (written.count("[hidden]"), "c0ffee" in written) == (2, False)
