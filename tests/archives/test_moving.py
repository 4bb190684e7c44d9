import json
import re
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from unittest.mock import Mock

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from campaigns.log import append, export
from campaigns.models import Campaign, Entry, Invite
from campaigns.services import campaigns, invites
from characters.files.importing import import_file
from characters.models import Portrait
from characters.services import characters, rows
from common import db, pictures
from common.text import Edit
from rolls.archive import MarkRecord
from rolls.services import calls, marks
from story import services as posts
from story.striking import strike_words
from tests.archives.zips import exported, imported, pack, unpack
from tests.cast import Member
from tests.history.verify.playing import fingerprint_of, parse, unparse, verified
from tests.process import ROOT
from twofold.archives import entries
from twofold.archives.layout import CAMPAIGN, RECORDS, About
from twofold.archives.writing import archive
from world import services as notes

# Only the pages that were open at the time had any use for `turns_session`.
STAYS_BEHIND = ("id", "campaign", "turns_session")
COLUMNS = [field.name for field in Entry._meta.concrete_fields if field.name not in STAYS_BEHIND]


def stored(campaign, last):
    return list(campaign.entries.filter(seq__lte=last).order_by("seq").values(*COLUMNS))


@pytest.mark.parametrize("batch", [3, 200])
def test_everything_arrives(table, seqs, batch, monkeypatch):
    monkeypatch.setattr(entries, "BATCH", batch)
    old = table.campaign
    data = exported(table.gm)
    new = imported(table.gm, data)
    assert stored(new.seat.campaign, old.seq) == stored(old, old.seq)
    before = unpack(data)
    after = unpack(exported(new))
    assert before.keys() == after.keys()
    assert f"portraits/{table.wren.key}.webp" in after
    for name in ("seats", "sheets", "notes", "sessions", "marks", "calls"):
        assert before[f"{name}.jsonl"] == after[f"{name}.jsonl"] != b""
    unchanged = {"fingerprint": ""}
    assert json.loads(before["campaign.json"]) | unchanged == json.loads(after["campaign.json"]) | unchanged
    assert new.seat.campaign.session == 2


def test_these_tests_move_nearly_every_kind_of_entry_that_version_1_has(table, seqs):
    """Every test checks its own entries against the import too: see `every_entry_could_move`."""
    old = unpack((Path(__file__).parent / "1.0/every-kind.zip").read_bytes())["log.jsonl"]
    kinds = {json.loads(line["facts"])["kind"] for line in parse(old)}
    others = {"campaign.import", "campaign.restore", "campaign.discord", "campaign.clock"}
    others |= {"seat.rename", "seat.strike"}
    assert kinds - set(table.campaign.entries.values_list("kind", flat=True)) - others == set()


def test_the_import_is_on_record_and_old_fingerprints_hold(table, seqs):
    old = table.campaign
    new = imported(table.gm, exported(table.gm))
    record = new.seat.campaign.entries.get(seq=old.seq + 1)
    assert (record.kind, record.audience, record.raw_facts["entries"]) == (
        "campaign.import",
        "table",
        old.seq,
    )
    found = verified(new, fingerprint=fingerprint_of(old))
    assert found["sound"]
    assert f"At #{record.seq}" in found["html"]
    assert "imported from a file" in found["html"]
    assert verified(imported(new, exported(new)))["html"].count("imported from a file") == 2


def test_players_take_their_old_seats_and_play_on(table, seqs):
    gm = imported(table.gm, exported(table.gm))
    assert gm.seat.key == table.gm.seat.key
    assert gm.get("people").text.count("Link for the same person") == 4
    player = Member(table.other.user, gm.campaign)
    assert player.get("table").status_code == 404
    invite = gm.do(invites.create_invite, role="player", seat=table.other.seat.key, same_person=True)
    invites.accept_invite(user=player.user, code=invite.code)
    assert "Hold the door" in player.get("table").text
    campaign = gm.seat.campaign
    waiting, contest = campaign.calls.order_by("pk")
    player.do(calls.answer_call, call=waiting.key, character=table.odo.key)
    gm.do(calls.answer_all, call=contest.key)
    assert list(campaign.entries.order_by("-seq").values_list("kind", flat=True)[:4:3]) == [
        "contest",
        "order",
    ]
    assert [fumble.task for fumble in marks.fumbles(campaign)][-1] == "thread the channel"
    assert verified(player)["sound"]
    assert verified(gm)["sound"]


def test_someone_else_can_import_into_a_new_seat(table, seqs):
    new = imported(table.player, exported(table.gm), seat="new")
    seats = new.seat.campaign.seats
    assert new.seat.is_gm
    assert seats.exclude(user=None).get() == new.seat
    assert seats.get(key=table.gm.seat.key).name == "Mara"


def test_importing_twice_gives_two_campaigns(table):
    data = exported(table.gm)
    one = imported(table.gm, data)
    two = imported(table.gm, data)
    one.do(characters.edit_character, key=table.wren.key, edit=Edit("name", "Robin"))
    assert two.seat.campaign.characters.get(key=table.wren.key).name == "Wren"
    assert Campaign.objects.count() == 3


def test_an_archived_campaign_arrives_archived(table):
    table.gm.do(campaigns.set_archived, archived=True)
    assert imported(table.gm, exported(table.gm)).seat.campaign.archived


def test_an_archive_that_was_unpacked_and_zipped_again_imports(table):
    files = {f"salt/{name}": content for name, content in unpack(exported(table.gm)).items()}
    assert verified(imported(table.gm, pack(files | {"__MACOSX/salt/._campaign.json": b"\0"})))["sound"]


def test_only_a_gm_downloads_it_and_it_holds_no_secrets(table, seqs):
    assert table.player.get("export_campaign").status_code == 403
    assert table.outsider.get("export_campaign").status_code == 404
    table.gm.do(invites.create_invite, role="gm")
    everything = b"".join(unpack(exported(table.gm)).values()).decode(errors="replace")
    for secret in (table.gm.user.password, "regrettable", *Invite.objects.values_list("code", flat=True)):
        assert secret not in everything


def test_sheets_agree_with_the_log_however_play_goes_on(table, monkeypatch):
    monkeypatch.setattr(export, "BATCH", 50)
    health = table.wren.rows.get(name="Health").key
    table.player.do(rows.edit_row, character=table.wren.key, key=health, edit=Edit("value", "0/999"))
    said = table.player.do(posts.post, text="Something regrettable")
    chunks = []
    for chunk in archive(table.gm.user, table.key):
        chunks.append(chunk)
        if len(chunks) < 12:
            table.player.do(rows.adjust_tracker, character=table.wren.key, key=health, by=1)
            table.npc(f"Rat {len(chunks)}")
        if len(chunks) == 1:
            table.gm.do(strike_words, seq=said.seq)
    new = imported(table.gm, b"".join(chunks))
    log = new.seat.campaign.entries
    cast = new.seat.campaign.characters
    logged = log.filter(kind="sheet.edit").latest("seq").raw_facts["after"]
    assert cast.get(key=table.wren.key).rows.get(key=health).value == logged != "0"
    assert cast.count() == log.filter(kind="character.create").count() > 2
    assert log.get(seq=said.seq).words_text is None
    assert verified(new)["sound"]


def test_a_portrait_is_encoded_again(table, seqs):
    files = unpack(exported(table.gm))
    files |= {name: data + b"<script>" for name, data in files.items() if name.endswith(".webp")}
    portrait = imported(table.gm, pack(files)).seat.campaign.characters.get(key=table.wren.key).portrait
    for webp in (bytes(portrait.webp), bytes(portrait.whole)):
        assert webp.startswith(b"RIFF")
        assert b"<script>" not in webp


def test_a_portrait_arrives_whole_with_its_crop(table):
    Image.new("RGB", (400, 1000), "teal").save(png := BytesIO(), "PNG")
    Portrait.objects.create(character=table.wren, **pictures.read_picture(png.getvalue(), 30)._asdict())
    db.update(table.wren, portrait_key="0" * 12)
    portrait = (
        imported(table.gm, exported(table.gm)).seat.campaign.characters.get(key=table.wren.key).portrait
    )
    assert (pictures.stored_size(bytes(portrait.whole)), portrait.crop) == ((400, 1000), 30)


def test_a_clock_that_stays_ahead_for_a_while_is_reported_once(table, monkeypatch):
    year = datetime.now(UTC).year
    with monkeypatch.context() as wrong:
        for day in (1, 2, 3):
            wrong.setattr(append, "now", lambda day=day: f"{year + 10}-06-0{day}T00:00:00.000Z")
            table.player.type("3")
    later = [table.player.type("4") for _ in range(3)]
    new = imported(table.gm, exported(table.gm))
    assert all(entry.at < str(year + 2) for entry in [*later, new.type("5")])
    assert new.seat.campaign.entries.filter(kind="campaign.clock").count() == 1
    assert verified(new)["sound"]


def test_a_campaign_whose_clock_once_jumped_ahead_moves_and_plays_on(table, monkeypatch):
    year = datetime.now(UTC).year
    with monkeypatch.context() as wrong:
        wrong.setattr(append, "now", lambda: f"{year + 10}-06-01T00:00:00.000Z")
        table.player.type("3")
    table.player.type("4")
    old = table.campaign
    new = imported(table.gm, exported(table.gm))
    assert stored(new.seat.campaign, old.seq) == stored(old, old.seq)
    assert new.type("5").at < str(year + 2)
    assert verified(new)["sound"]


def test_notes_and_settings_agree_with_the_log_however_they_change(table):
    for title in ("Kept", "Removed"):
        table.gm.do(notes.add_note, title=title, body="Tides", audience="table")
    chunks = []
    for chunk in archive(table.gm.user, table.key):
        chunks.append(chunk)
        if len(chunks) <= 9:
            table.gm.do(notes.add_note, title=f"Note {len(chunks)}", body="", audience="gm")
            table.gm.do(campaigns.change_setting, edit=Edit("name", f"Name {len(chunks)}"))
        if len(chunks) == 7:
            table.gm.do(notes.remove_note, key=table.campaign.notes.get(title="Removed").key)
    new = imported(table.gm, b"".join(chunks)).seat.campaign
    assert new.name == "Name 9"
    assert list(new.notes.order_by("pk").values_list("title", flat=True)) == [
        "Kept",
        *(f"Note {n}" for n in range(1, 10)),
    ]


def test_a_large_sheet_comes_in_by_short_transactions(table):
    files = unpack(exported(table.gm))
    sheets = parse(files["sheets.jsonl"])
    row = {"kind": "item", "value": "", "heading": "", "maximum": ""}
    sheets[0]["rows"] = [row | {"key": f"{n:012}", "name": f"Coin {n}"} for n in range(500)]
    with CaptureQueriesContext(connection) as made:
        new = imported(table.gm, pack(files | {"sheets.jsonl": unparse(sheets)}))
    transactions = "\n".join(query["sql"] for query in made).split("RELEASE SAVEPOINT")
    assert max(each.count("Coin ") for each in transactions) == 100
    rows = new.seat.campaign.characters.get(key=table.wren.key).rows
    assert list(rows.values_list("key", flat=True)) == [each["key"] for each in sheets[0]["rows"]]


def test_the_manual_names_every_member_and_its_example_imports(table, seqs):
    manual = (ROOT / "docs/reference/archive.md").read_text(encoding="utf-8")
    files = unpack(exported(table.gm))
    shapes = {CAMPAIGN: About} | {record.file: record for record in RECORDS}
    assert {name for name in files if not name.endswith(".webp")} == {*shapes, "log.jsonl"}
    for name, shape in shapes.items():
        row = re.search(rf"^\| `{name}` .*", manual, re.MULTILINE)[0]
        assert [member for member in shape.model_fields if f"`{member}`" not in row] == []
    files["sheets.jsonl"] += re.search(r"```json\n(.*\n)```", manual)[1].encode()
    heron = imported(table.gm, pack(files)).seat.campaign.characters.get(name="The Heron")
    assert (heron.hidden, heron.rows.get().value) == (True, "6 C")


def test_the_sample_campaign_moves(table):
    sample = Member(table.gm.user, table.gm.client.post(reverse("sample")).url.split("/")[2])
    assert verified(imported(sample, exported(sample)))["sound"]


def test_a_large_import_during_a_download_is_in_it(table):
    chunks = []
    for chunk in archive(table.gm.user, table.key):
        chunks.append(chunk)
        if len(chunks) == 6:  # After the sheets were first read.
            import_file(table.gm.user, table.key, b"Name,Might\n" + b"Rat,1\n" * 40, name="rats.csv")
    new = imported(table.gm, b"".join(chunks)).seat.campaign
    assert new.entries.filter(kind="character.import").exists()
    assert new.characters.count() == 42


def test_a_fumble_during_a_download_leaves_its_mark_in_it(table, load_dice, monkeypatch):
    load_dice(1, 1)
    stored = Mock(wraps=MarkRecord.stored)
    monkeypatch.setattr(MarkRecord, "stored", stored)
    chunks = []
    for chunk in archive(table.gm.user, table.key):
        chunks.append(chunk)
        if stored.called and not table.wren.marks.exists():
            table.player.roll(table.wren, "Stealth")
    new = imported(table.gm, b"".join(chunks)).seat.campaign
    assert new.entries.filter(outcome="fumble").count() == 1
    assert new.characters.get(name=table.wren.name).marks.count() == 1
