"""A damaged or crafted archive changes nothing, and cannot break a page later."""

import html
import json
import random
import re
from io import BytesIO
from zipfile import ZIP_BZIP2

import pytest
from django.apps import apps
from PIL import Image

from campaigns.models import Campaign
from common.errors import Refused
from tests.archives.zips import exported, imported, pack, unpack, upload
from tests.cast import Member
from tests.history.verify.playing import download, edit, parse, play, rebuild, unparse, verified
from twofold.archives import entries, layout
from twofold.archives.importing import import_campaign


def census():
    ours = ("campaigns", "characters", "rolls", "world")
    return [model.objects.count() for app in ours for model in apps.get_app_config(app).get_models()]


@pytest.fixture
def refusal(table):
    def refuse(data):
        before = census()
        reply = upload(table.gm, data if isinstance(data, bytes) else pack(data))
        assert reply.status_code == 422
        assert census() == before
        return html.unescape(re.search(r'class="error"[^>]*>([^<]*)', reply.text)[1])

    return refuse


@pytest.fixture
def files(table, seqs):
    return unpack(exported(table.gm))


def with_record(files, name, place=0, /, **changes):
    records = parse(files[name])
    records[place].update(changes)
    return files | {name: unparse(records)}


def forged(files, seq, part="facts", /, **changes):
    lines = parse(files["log.jsonl"])
    edit(lines, seq, part, **changes)
    return with_record(files, "campaign.json", fingerprint=rebuild(lines)) | {"log.jsonl": unparse(lines)}


def test_a_damaged_file(table, files, refusal, monkeypatch):
    monkeypatch.setattr(entries, "BATCH", 20)
    data = exported(table.gm)
    log = files["log.jsonl"]
    for damaged, cause in (
        (b"", "empty"),
        (download(table.gm), "not a zip"),
        (data[:-40], "cut short"),
        (data[:900] + b"\xff" * 9 + data[909:], "log.jsonl: "),
        ({"party.csv": b"name"}, "not one Twofold campaign"),
        ({name: files[name] for name in files if name != "calls.jsonl"}, "calls.jsonl: It is missing"),
        (files | {"campaign.json": b"{"}, "campaign.json: Invalid JSON"),
        (with_record(files, "campaign.json", format="twofold.campaign/9", more=1), "this version of Twofold"),
        (with_record(files, "campaign.json", files=["weather.jsonl"]), "needs a newer version"),
        (files | {"log.jsonl": log.replace(b"hold the door", b"hold the dear")}, "has been changed"),
        (files | {"log.jsonl": unparse(parse(log)[:-1])}, "not where campaign.json says"),
        (files | {"log.jsonl": download(table.player)}, "It is sealed"),
    ):
        assert cause in refusal(damaged)


def test_a_file_that_swells_or_is_too_large(files, refusal, monkeypatch):
    assert "would swell to 70 MB" in refusal(files | {"log.jsonl": bytes(70_000_000)})
    assert "longer than 5 MB" in refusal(files | {"seats.jsonl": bytes(6_000_000)})
    assert "unusual way" in refusal(pack(files, ZIP_BZIP2))
    Image.new("L", (1000, 1000)).save(large := BytesIO(), "WEBP")
    portrait, whole = sorted(name for name in files if name.endswith(".webp"))
    assert "up to 1,024 pixels" in refusal(files | {whole: b"<svg/>"})
    del files[whole]
    for picture in (large.getvalue(), b"<svg/>"):
        assert "not a WebP picture 320 pixels square" in refusal(files | {portrait: picture})
    monkeypatch.setattr("common.zips._LONGEST_LISTING", 200)
    assert "far more files" in refusal(files)
    monkeypatch.setattr(layout, "MAX_BYTES", 1000)
    assert "An archive can be up to" in refusal(files)


def test_records_go_through_the_cleaners_of_the_pages(table, files, seqs, refusal):
    row = parse(files["sheets.jsonl"])[0]["rows"][0]
    ask = parse(files["calls.jsonl"])[0]["asks"][0]
    for name, changes, cause in (
        ("campaign.json", {"name": ""}, "cannot be empty"),
        ("campaign.json", {"time_zone": "../etc"}, "not a time zone"),
        ("campaign.json", {"archived": "no"}, "“archived”"),
        ("campaign.json", {"downloaded_by": table.player.seat.key}, "not a GM’s seat"),
        (
            "campaign.json",
            {"template": {"abilities": "Lore 3d7", "attributes": "", "trackers": ""}},
            "two dice",
        ),
        ("seats.jsonl", {"name": "M\0"}, "seats.jsonl: Line 1: The name holds a control character"),
        ("seats.jsonl", {"key": table.player.seat.key}, "Line 2: It repeats a key"),
        ("seats.jsonl", {"user_id": 1}, "“user_id”"),
        ("sheets.jsonl", {"key": "../../x"}, "“key”"),
        ("sheets.jsonl", {"seat": "0" * 12}, "a seat that the archive does not hold"),
        ("sheets.jsonl", {"hidden": True}, "Only an NPC"),
        ("sheets.jsonl", {"advances": 2**40}, "“advances”"),
        ("sheets.jsonl", {"rows": [row | {"value": "d8+d20"}]}, "not d20"),
        ("sheets.jsonl", {"rows": [row, row]}, "already has"),
        ("notes.jsonl", {"audience": "all"}, "should be 'table' or 'gm'"),
        ("sessions.jsonl", {"number": 7}, "belongs to another game session"),
        ("sessions.jsonl", {"last": 1}, "must follow one another"),
        ("sessions.jsonl", {"marked": False, "last": 10**6}, "no entry at #1000000"),
        ("sessions.jsonl", {"first": 1}, "no “session.start” entry at #1"),
        ("marks.jsonl", {"seq": seqs["plain"]}, "not this character’s fumble"),
        ("calls.jsonl", {"contest": True}, "no target or opponent of its own"),
        ("calls.jsonl", {"contest": True, "asks": [ask]}, "A contest is between"),
        ("calls.jsonl", {"asks": [ask | {"audience": "gm"}]}, "did not make this call"),
        ("calls.jsonl", {"asks": [ask | {"answer": seqs["roll"]}]}, "not this character’s answer"),
        ("calls.jsonl", {"asks": [ask | {"terms": {"pips": 1000}}]}, "whole number"),
    ):
        assert cause in refusal(with_record(files, name, **changes)), changes


def test_a_sound_chain_of_bad_entries(files, seqs, refusal):
    last = len(parse(files["log.jsonl"]))
    said = seqs["said"]
    roll = seqs["roll"]
    named = {"character": "0" * 12, "character_name": "Wren"}
    stepped = named | {"kind": "sheet.edit", "row": "0" * 12, "row_kind": "ability", "rating": "Lore"}
    stepped |= {"field": "value", "before": "d8+d8"}
    for seq, part, changes, cause in (
        (last, "header", {"at": "9999-12-31T23:00:00.000Z"}, "outside the years"),
        (last, "header", {"at": "2999-13-45T00:00:00.000Z"}, "no such time"),
        (said, "header", {"seat": "0" * 12}, "names a seat"),
        (said, "facts", {"kind": "party"}, "does not know its kind"),
        (said, "facts", {"kind": "sheet.award"}, "Field required"),
        (said, "facts", {"outcome": "critical"}, "cannot have “outcome”"),
        (seqs["struck"], "facts", {"kind": "void", "target": seqs["voided"]}, "already voided"),
        (said, "words", {"text": ["a"]}, "not a few pieces of text"),
        (said, "words", {"text": "a" * 501}, "the most is 500"),
        (said, "words", {"text": "a\0"}, "control character"),
        (roll, "facts", {"character": '"><script>'}, "“character”"),
        (roll, "facts", {"character_name": ...}, "or neither"),
        (roll, "facts", {"first": 1}, "cannot have “first”"),
        (said, "facts", stepped | {"after": "d8+d20"}, "not d20"),
        (said, "facts", stepped | {"after": 3}, "“after”"),
        (said, "facts", stepped, "such as d8+d10"),
        (said, "facts", stepped | {"row_kind": "item"}, "which row"),
        (roll, "facts", {"rating": None}, "lacks facts"),
        (roll, "facts", {"rating": 5}, "“rating”"),
        (roll, "facts", {"character_name": "\u202eWren"}, "control character"),
        (roll, "facts", {"call": last}, "does not come before it"),
        (roll, "facts", {"extra": 2**60}, "not written as Twofold"),
        (roll, "facts", {"call": 1}, "#1 is not a “call” entry"),
        (roll, "facts", {"by_hand": False}, "true or left out"),
        (seqs["blind"], "facts", {"audience": "all"}, "“audience”"),
        (said, "words", {"task": "Climb"}, "cannot have “task”"),
    ):
        found = refusal(forged(files, seq, part, **changes))
        assert f"log.jsonl: Entry #{seq}: " in found
        assert cause in found


def test_markup_in_an_archive_stays_text(table, files, seqs):
    markup = '"><img src=x>'
    files = forged(
        forged(files, seqs["roll"], character_name=markup, sheet=markup), seqs["said"], "words", text=markup
    )
    new = imported(table.gm, pack(with_record(files, "seats.jsonl", 1, name=markup)))
    for page in (new.get("entry", seqs["roll"]), new.get("entry", seqs["said"]), new.get("people")):
        assert "&lt;img src=x&gt;" in page.text
        assert "<img src=x" not in page.text


def test_whatever_is_let_in_can_be_shown(table):
    play(table)
    files = unpack(exported(table.gm))
    luck = random.Random(5)
    let_in = 0
    facts = [json.loads(line["facts"]) for line in parse(files["log.jsonl"])]
    names = sorted({name for each in facts for name in each})
    odd = [..., ..., ..., None, True, 0, 2, 1.5, "", "x", "a" * 12, [], [1], [{}], {}, {"name": "x"}]
    for _ in range(30):
        seq = luck.randrange(len(facts)) + 1
        changes = {luck.choice(luck.choice([names, list(facts[seq - 1])])): luck.choice(odd)}
        try:
            seat = import_campaign(user=table.gm.user, file=BytesIO(pack(forged(files, seq, **changes))))
        except Refused:
            continue
        let_in = let_in + 1
        new = Member(table.gm.user, seat.campaign.key)
        pages = [new.get("entry", seq), new.get("recap", 1), *map(new.get, ("table", "history", "luck"))]
        assert {page.status_code for page in pages} == {200}, changes
        assert new.get("log_csv").getvalue()
        assert verified(new)["sound"]
    assert let_in
    assert Campaign.objects.count() == 1 + let_in


def test_nobody_can_reach_a_campaign_while_it_comes_in(table, files, monkeypatch):
    write = entries.LogImport._write
    seen = []

    def watch(log):
        write(log)
        coming = Campaign.objects.exclude(key=table.key).get()
        seen.append((coming.deleting, coming.seats.exclude(user=None).count()))

    monkeypatch.setattr(entries, "BATCH", 20)
    monkeypatch.setattr(entries.LogImport, "_write", watch)
    imported(table.gm, pack(files))
    assert len(seen) > 3
    assert set(seen) == {(True, 0)}
