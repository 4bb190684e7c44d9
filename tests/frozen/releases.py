"""The files that earlier releases wrote."""

import lzma
from pathlib import Path

import pytest

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/fingerprint.txt"))
each_release = pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)


def thaw(frozen, folder):
    (path := folder / frozen.stem).write_bytes(lzma.decompress(frozen.read_bytes()))
    return path


def fingerprint(release):
    return (release / "fingerprint.txt").read_text().strip()
