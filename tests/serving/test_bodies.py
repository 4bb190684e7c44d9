import socket

import pytest

from tests.serving import urls
from twofold.serving import bodies

pytestmark = pytest.mark.urls("tests.serving.urls")


@pytest.fixture(autouse=True)
def nothing_seen_yet():
    urls.bodies.clear()


def test_a_form_cut_off_midway_reaches_no_view(http, begin):
    cut = begin("POST /echo", length=30, body=b"roll=2d8&audie")
    cut.shutdown(socket.SHUT_WR)
    assert cut.recv(100) == b""
    assert http.post("/echo", content=b"whole").text == "5"
    assert urls.bodies == [b"whole"]


def test_slow_uploads_hold_no_thread(http, begin):
    slow = [begin("POST /echo", length=4, body=b"ab") for _ in range(20)]
    assert http.post("/echo", content=b"quick").text == "5"
    slow[0].sendall(b"cd")
    assert slow[0].recv(12) == b"HTTP/1.1 200"
    assert urls.bodies == [b"quick", b"abcd"]


def test_a_silent_upload_is_given_up(begin, monkeypatch):
    monkeypatch.setattr(bodies, "SILENT_SECONDS", 0.05)
    assert begin("POST /echo", length=4, body=b"ab").recv(12) == b"HTTP/1.1 408"
    assert urls.bodies == []


@pytest.mark.parametrize(
    ("path", "megabytes", "said"),
    [
        ("/echo", 1, "A request can be up to 1 MB"),
        ("/c/0123456789ab/characters/0123456789ab/portrait", 15, "A portrait can be up to 15 MB"),
        ("/c/0123456789ab/characters/import/", 5, "A character file can be up to 5 MB"),
        ("/api/campaigns/0123456789ab/characters", 5, '{"detail": "A character file can be up to 5 MB'),
        ("/campaigns/import/", 500, "A campaign archive can be up to 500 MB"),
    ],
)
def test_a_body_past_its_cap_is_refused_before_it_is_sent(begin, path, megabytes, said):
    with begin(f"POST {path}", length=megabytes * 1_000_000 + 300_000).makefile("rb") as reply:
        assert reply.readline().startswith(b"HTTP/1.1 413")
        head = dict(line.strip().split(b": ", 1) for line in iter(reply.readline, b"\r\n"))
        assert said in reply.read(int(head[b"content-length"])).decode()


def test_a_body_at_its_cap_arrives_whole(http):
    assert http.post("/echo/portrait", content=b"x" * 15_000_000).text == "15000000"
    assert bodies.Body.held == 0


def test_a_body_of_unstated_length_is_read_and_capped(http):
    assert http.post("/echo", content=iter([b"ab", b"cd"])).text == "4"
    assert http.post("/echo", content=iter([b"x" * 600_000] * 2)).status_code == 413
    assert urls.bodies == [b"abcd"]


def test_uploads_share_a_limited_room_and_forms_always_fit(http, monkeypatch):
    monkeypatch.setattr(bodies, "ROOM", 0)
    refused = http.post("/echo/portrait", content=b"x" * 2_000_000)
    assert (refused.status_code, "busy with other uploads" in refused.text) == (503, True)
    assert http.post("/echo", content=b"roll").text == "4"
