"""A GM goes on writing in Obsidian, and uploads the vault again."""

import re

import pytest
from django.db import connection
from pyromark import events_with_range

from common.errors import Refused
from common.remembering import _Memory
from tests.rooms.exploring import drawn, note
from tests.world.adventures import adventure
from tests.world.test_vault import bring, export, notes_of, plan, read, send
from world.models import Note
from world.reveals.keys import keyed_secrets
from world.services import change_note, remove_note
from world.vault.importing import import_vault
from world.vault.planning import merged

VAULT = {
    "Places/Mill.md": "One\n\nTwo\n\nThree",
    "Folk/Oda.md": "A guard.\n%%A twin.%%",
    "Index.md": "[[Mill]]",
}


def fates(vault):
    return {step.file.path: step.fate for step in vault.notes + vault.pictures if step.fate != "same"}


@pytest.fixture
def mill(table):
    bring(table.gm, VAULT)
    return notes_of(table.gm)["Mill"]


def test_readers_reveals_and_edits_made_here_are_kept(table, mill, api):
    oda = table.gm.do(change_note, key=notes_of(table.gm)["Oda"].key, audience="table")
    secret = keyed_secrets(oda.text)[0].key
    api(table.gm).post(f"notes/{oda.key}/secrets/{secret}/reveal", readers="table", nonce="n" * 16)
    table.gm.do(change_note, key=mill.key, title="Ruin", body="One, here\n\nTwo\n\nThree")
    later = VAULT | {"Places/Mill.md": "One\n\nTwo\n\nThree, there", "Folk/Oda.md": "A cook.\n%%A twin.%%"}
    assert fates(plan(table.gm, later)) == {"Places/Mill.md": "changed", "Folk/Oda.md": "changed"}
    bring(table.gm, later)
    notes = notes_of(table.gm)
    assert notes["Ruin"].text.endswith("One, here\n\nTwo\n\nThree, there")
    assert "A cook." in notes["Oda"].text_for(table.player.seat)
    assert "A twin." in notes["Oda"].text_for(table.player.seat)
    assert export(table.gm)["Folk/Oda.md"] == later["Folk/Oda.md"].encode()
    assert bring(table.gm, later) == []


@pytest.mark.parametrize(("choice", "kept", "lost"), [("mine", "Here", "There"), ("vault", "There", "Here")])
def test_a_clash_is_asked_about_and_the_loser_stays_as_a_version(table, mill, choice, kept, lost):
    table.gm.do(change_note, key=mill.key, body="Here")
    later = VAULT | {"Places/Mill.md": "There"}
    assert f'name="choice-{mill.key}"' in send(table.gm, later).text
    assert bring(table.gm, later) == []
    send(table.gm, later, confirm="yes", **{f"choice-{mill.key}": choice})
    assert notes_of(table.gm)["Mill"].text == kept
    assert mill.versions.latest("pk").text == lost
    assert fates(plan(table.gm, later)) == {}


def test_a_moved_note_is_the_same_note(table, mill):
    later = {
        "Ruins/Old mill.md": "One\n\nTwo\n\nThree\n\nFour",
        "Oda.md": VAULT["Folk/Oda.md"],
        "Index.md": "[[Mill]]",
    }
    assert fates(plan(table.gm, later)) == {"Ruins/Old mill.md": "moved", "Oda.md": "moved"}
    bring(table.gm, later)
    assert notes_of(table.gm)["Old mill"].key == mill.key
    assert export(table.gm)["Index.md"] == b"[[Ruins/Old mill|Old mill]]"


def test_what_is_gone_or_was_removed_here_changes_only_if_the_gm_says_so(table, mill):
    oda = notes_of(table.gm)["Oda"]
    table.gm.do(remove_note, key=oda.key)
    later = {path: text for path, text in VAULT.items() if path != mill.path}
    [gone] = plan(table.gm, later).gone
    bring(table.gm, later)
    assert set(notes_of(table.gm)) == {"Mill", "Index"}
    bring(table.gm, later, {gone.key: "vault", oda.key: "vault"})
    assert set(notes_of(table.gm)) == {"Oda", "Index"}
    assert bring(table.gm, later) == []


def test_another_vault_neither_replaces_the_first_nor_offers_to_remove_it(table, mill):
    other = {"Index.md": "[[Moon]]", "Moon.md": "Grey.", "Sun.md": "Hot."}
    assert plan(table.gm, other).gone == []
    bring(table.gm, other)
    assert set(export(table.gm)) == {*VAULT, *(f"Vault/{path}" for path in other)}
    for files in (other, VAULT, export(table.gm), {f"Coast/{path}": text for path, text in VAULT.items()}):
        again = plan(table.gm, files)
        assert (fates(again), again.gone) == ({}, [])


def test_a_picture_that_changes_or_comes_later_shows_in_an_unchanged_note(table):
    files = {"A.md": "![[map.png]]"}
    bring(table.gm, files)
    keys = []
    for size in (8, 9):
        bring(table.gm, files | {"map.png": drawn((size, size))})
        keys.append(notes_of(table.gm)["A"].pictures["map.png"])
    assert keys == list(table.campaign.pictures.order_by("pk").values_list("key", flat=True))
    assert export(table.gm)["map.png"] == drawn((9, 9))


def test_notes_from_a_release_that_kept_no_files_are_not_doubled(table):
    for title in ("Mill (Places)", "Oda"):
        note(table.gm, title, "Converted")
    Note.objects.update(importer=table.gm.seat.key)
    table.gm.do(change_note, key=notes_of(table.gm)["Oda"].key, body="Edited")
    assert fates(plan(table.gm, VAULT)) == {
        "Places/Mill.md": "changed",
        "Folk/Oda.md": "clash",
        "Index.md": "new",
    }
    bring(table.gm, VAULT)
    assert sorted(table.campaign.notes.values_list("path", flat=True)) == ["", "Index.md", "Places/Mill.md"]


def test_a_note_that_is_edited_during_the_import_is_left_as_it_is(table, mill):
    vault = plan(table.gm, VAULT | {mill.path: "There"})
    table.gm.do(change_note, key=mill.key, body="Here")
    import_vault(table.gm.user, vault)
    assert notes_of(table.gm)["Mill"].text == "Here"
    assert [each.path for each in vault.left_out] == [mill.path]


@pytest.mark.parametrize(
    ("base", "one", "other"),
    [
        ("a\n\n> [!secret]\n> b\n> c\n\nz", "a\n\n> b\n> c\n\nz", "a\n\n> [!secret]\n> b\n> c\n> new\n\nz"),
        ("a\nb\nc\nd\ne\nf", "a\n%%\nb\nc\nd\n%%\ne\nf", "a\nb\nd\ne\nf\nc"),
    ],
)
def test_a_merge_that_would_open_what_one_side_hides_is_a_clash(base, one, other):
    assert merged(base, vault=one, here=other) is None
    assert merged(base, vault=other, here=one) is None


def test_a_clash_shows_the_lines_that_differ(table, mill):
    table.gm.do(change_note, key=mill.key, body="One\n\n<b>Here\n\nThree")
    preview = send(table.gm, VAULT | {mill.path: "One\n\nThere\n\nThree"}).text
    assert re.search("Keep mine.*&lt;b&gt;Here.*Take the zip’s.*There", preview, re.DOTALL)
    assert "Three" not in preview


def test_notes_that_would_outgrow_the_campaign_are_refused_before_any_changes(table, mill, monkeypatch):
    monkeypatch.setattr("world.services.MAX_CHARACTERS", 100)
    with pytest.raises(Refused, match="characters in all"):
        plan(table.gm, VAULT | {"Index.md": "[[Mill]]" + " and more" * 20})


def test_a_picture_that_is_removed_leaves_the_notes_that_showed_it(table):
    files = {"A.md": "![[map.png]]"}
    bring(table.gm, files | {"map.png": drawn((8, 8))})
    note = table.gm.do(change_note, key=notes_of(table.gm)["A"].key, audience="table")
    files["B.md"] = "See ![[map.png]]"
    [gone] = plan(table.gm, files).gone
    bring(table.gm, files, {gone.key: "vault"})
    assert [each.pictures for each in notes_of(table.gm).values()] == [{}, {}]
    assert table.player.get("picture", note.pictures["map.png"]).status_code == 404


def test_a_note_that_is_moved_here_keeps_its_relative_links_and_pictures(table):
    road = "[[../South/Mill]] ![](../map.png)"
    bring(table.gm, {"North/Road.md": road, "South/Mill.md": "Old.", "map.png": drawn((8, 8))})
    notes = notes_of(table.gm)
    for folder in ("Far/Away", "Far/Further/Still"):
        table.gm.do(change_note, key=notes["Road"].key, folder=folder)
        assert notes["Mill"].key in read(table.gm, notes_of(table.gm)["Road"])
        assert export(table.gm)[f"{folder}/Road.md"] == b"[[South/Mill|Mill]] ![[map.png]]"
    table.gm.do(change_note, key=notes["Road"].key, folder="North")
    assert export(table.gm)["North/Road.md"] == road.encode()


@pytest.mark.parametrize("path", ["Long.md", "Moved/Long.md"])
def test_a_long_note_is_not_parsed_under_the_lock(table, monkeypatch, path):
    text = adventure(40_000)
    bring(table.gm, {"Long.md": text})
    vault = plan(table.gm, {path: f"{text}\n\nSee [[Mill]]."})
    monkeypatch.setattr("common.remembering._memory", _Memory())
    outside = len(connection.atomic_blocks)
    depths = set()

    def parse(text, **options):
        depths.add(len(connection.atomic_blocks))
        return events_with_range(text, **options)

    monkeypatch.setattr("common.markdown.references.events_with_range", parse)
    assert len(import_vault(table.gm.user, vault)) == 1
    assert depths == {outside}
