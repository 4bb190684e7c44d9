import socket

import httpx
import pytest

from tests.process import empty_site


@pytest.fixture
def data(tmp_path):
    return empty_site(tmp_path / "data")


@pytest.fixture
def http(site):
    with httpx.Client(base_url=site.url, trust_env=False, timeout=20) as client:
        yield client


@pytest.fixture
def begin(site):
    """`begin("POST /echo", length=10, body=b"abc")` sends that much of a request, and returns the socket."""
    opened = []

    def send(line, *, length=0, body=b""):
        opened.append(connection := socket.create_connection(("127.0.0.1", site.port), timeout=20))
        head = f"{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n"
        connection.sendall(head.encode() + body)
        return connection

    yield send
    for connection in opened:
        connection.close()
