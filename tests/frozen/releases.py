"""The files that earlier releases wrote."""

import lzma
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from django.urls import reverse

from tests.factories import PASSWORD
from tests.history.verify.playing import parse

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/fingerprint.txt"))
ARCHIVES = sorted(Path(__file__).parent.glob("*/campaign.zip"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
# The newest set may be as new as the code, with nothing to upgrade in it.
EARLIER = RELEASES[:-1]
each_earlier_release = pytest.mark.parametrize("release", EARLIER, ids=lambda path: path.name)


def thaw(frozen, folder):
    (path := folder / frozen.stem).write_bytes(lzma.decompress(frozen.read_bytes()))
    return path


def fingerprint(release):
    return (release / "fingerprint.txt").read_text().strip()


@contextmanager
def signed_in(server):
    """The browser of a frozen site's GM."""
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as mara:
        mara.get(sign_in := reverse("sign_in"))
        mara.headers["X-CSRFToken"] = mara.cookies["twofold_csrf"]
        assert mara.post(sign_in, data={"username": "Mara", "password": PASSWORD}).status_code == 302
        yield mara


def as_far_as(was, now):
    """A record without the members that later formats add."""
    if isinstance(was, dict):
        return {name: as_far_as(value, now[name]) for name, value in was.items()}
    return [as_far_as(*pair) for pair in zip(was, now, strict=True)] if isinstance(was, list) else now


def assert_same_records(before, after):
    """Of two unpacked archives, the later holds all that the earlier did."""
    assert after.keys() >= before.keys()
    passages = {(each["note"], each["key"]): each["text"] for each in parse(after["passages.jsonl"])}
    for file in {name for name in before if name.endswith(".jsonl")} - {"log.jsonl"}:
        for was, now in zip(parse(before[file]), parse(after[file]), strict=True):
            if file == "sheets.jsonl":
                was.pop("ready", None)  # No sheet is free to edit any more.
            if file == "versions.jsonl" and "text" in was:
                now["text"] = "".join(passages[now["note"], key] for key in now["passages"])
            assert as_far_as(was, now) == was, file
