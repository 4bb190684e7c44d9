"""Earlier releases wrote these files. Mend the code when these fail, never the files."""

import json
from pathlib import Path

import pytest

from characters.files.importing import import_file
from tests.archives.zips import exported, imported, unpack
from tests.frozen.releases import ARCHIVES, assert_same_records
from tests.history.verify.playing import parse, verified

RELEASE = Path(__file__).parent / "1.0"


@pytest.mark.parametrize(
    "path", [RELEASE / "sample.zip", RELEASE / "every-kind.zip", *ARCHIVES], ids=lambda path: path.parent.name
)
def test_an_archive_opens_whole(table, path):
    data = path.read_bytes()
    new = imported(table.gm, data)
    before = unpack(data)
    after = unpack(exported(new))
    assert any(name.endswith(".webp") for name in after)
    assert_same_records(before, after)
    about = json.loads(before["campaign.json"])
    kept = about.pop("fingerprint")
    formats = {RELEASE.name: 1, "2.0": 2, "3.0": 3}
    assert about.pop("format") == f"twofold.campaign/{formats[path.parent.name]}"
    now_about = json.loads(after["campaign.json"])
    assert set(now_about["files"]) >= set(about.pop("files", []))
    assert now_about.items() >= about.items()
    for was, now in zip(parse(before["log.jsonl"]), parse(after["log.jsonl"]), strict=False):
        assert (now["header"], now["facts"]) == (was["header"], was["facts"])
    assert verified(new, fingerprint=kept)["sound"]
    pages = [new.get("recap", 1), *map(new.get, ("table", "party", "history", "luck", "chronicle"))]
    pages += [new.get("note", note) for note in new.seat.campaign.notes.all()]
    pages += [
        new.get("entry", seq) for seq in dict(new.seat.campaign.entries.values_list("kind", "seq")).values()
    ]
    assert [page.request["PATH_INFO"] for page in pages if page.status_code != 200] == []


def test_the_open_words_of_a_note_that_was_taken_back_are_struck(table):
    log = imported(table.gm, (RELEASE / "every-kind.zip").read_bytes()).seat.campaign.entries
    assert b"Scrap" in unpack((RELEASE / "every-kind.zip").read_bytes())["log.jsonl"]
    assert not log.filter(audience="table", words_text__contains="Scrap").exists()


def test_a_character_file_opens_whole(table):
    data = (RELEASE / "wren.json").read_bytes()
    [wren] = import_file(table.player.user, table.key, data)
    assert table.player.get("export_character", wren).json() == json.loads(data)
