import threading

import httpx
import pytest
from django.core.signals import request_started

from common.view_options import LONG
from tests.serving import urls
from twofold.serving import app

pytestmark = pytest.mark.urls("tests.serving.urls")


@pytest.fixture(autouse=True)
def nothing_closed_yet(monkeypatch):
    monkeypatch.setattr(urls, "closed", threading.Semaphore(0))


def test_stalled_downloads_hold_up_nobody_and_stop_when_their_clients_go(http, begin):
    stalled = [begin("GET /large.jsonl") for _ in range(10)]
    assert {each.recv(12) for each in stalled} == {b"HTTP/1.1 200"}
    assert (http.get("/small.csv").text, http.get("/healthz").text) == ("ab", "ok\n")
    assert not urls.closed.acquire(blocking=False)
    for each in stalled:
        each.close()
    assert all(urls.closed.acquire(timeout=10) for _ in stalled)


def test_a_download_that_nobody_reads_is_dropped(begin, monkeypatch):
    monkeypatch.setattr(app, "STALLED_SECONDS", 0.1)
    begin("GET /large.jsonl")
    assert urls.closed.acquire(timeout=10)


def test_imports_leave_the_quick_threads_free_and_learn_that_their_client_has_gone(http, begin):
    imports = [begin("POST /slow/import/") for _ in range(12)]
    assert all(urls.working.acquire(timeout=10) for _ in range(LONG.threads))
    assert http.get("/healthz", timeout=10).status_code == 200
    for each in imports:
        each.close()
    assert all(urls.closed.acquire(timeout=10) for _ in range(LONG.threads))


def test_a_download_that_fails_midway_does_not_look_whole(http):
    with pytest.raises(httpx.RemoteProtocolError):
        http.get("/torn.csv")


def test_head_reads_none_of_a_download(http):
    assert http.head("/large.jsonl").status_code == 200
    assert not urls.closed.acquire(blocking=False)


@pytest.mark.parametrize(
    "path",
    [
        "/odds/",
        "/api/odds",
        "/account/data.json",
        "/api/campaigns/0123456789ab/log.jsonl",
        *(f"/c/0123456789ab/{name}" for name in ("log.jsonl", "log.csv", "party.csv", "campaign.zip")),
        "/c/0123456789ab/verify/",
    ],
)
def test_odds_downloads_and_portraits_leave_the_threads_that_serve_rolls(http, path):
    threads = []

    def note(**signal):
        threads.append(threading.current_thread().name)

    request_started.connect(note)
    try:
        http.get("/healthz")
        http.get(path)
        http.post("/c/0123456789ab/characters/0123456789ab/portrait", content=b"a picture")
    finally:
        request_started.disconnect(note)
    assert [name.startswith("quick") for name in threads] == [True, False, False]
