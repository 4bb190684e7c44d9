"""A text that would give something away is stored in every way that there is, and then everything is read."""

import json
from contextlib import suppress

import pytest

from campaigns.pictures.services import add_picture
from characters.files.importing import import_file
from characters.models import Character
from characters.services import characters
from common.errors import Refused
from story.services import post
from tests.rooms.exploring import drawn, note
from tests.routes import Furnished
from tests.test_leaks import MARKER, everything, fetch
from tests.world.test_vault import send
from world import services, versions
from world.models import Note


def save_notes(world, writer, text):
    writer.post("add_note", title="New", text=text, audience="table")
    writer.post("save_note", world.journal, text=text)


def share_a_note(world, writer, text):
    own = note(world.table.player, "Own")
    writer.post("save_note", own, text=text)
    writer.post("save_note", own, audience="table")


def restore_a_version(world, writer, text):
    """One that only its keepers can read, as an earlier release may have stored it."""
    journal = note(world.table.player, "Log", "", "table")
    version = journal.versions.create(
        title="Log", passages=versions.store(journal, text), seat=writer.seat.key, at=world.at
    )
    writer.post("restore_version", journal, version=version.key)


def save_other_texts(world, writer, text):
    writer.post("edit_character", world.table.wren, field="notes", value=text)
    writer.post("edit_session", 1, field="summary", value=text)
    writer.post("edit_setting", field="description", value=text)
    writer.post("edit_scene", world.values["scene"], field="words", value=text)


def post_and_edit(world, writer, text):
    writer.post("say", text=text)
    writer.post("save_post", writer.do(post, text="Soon").seq, text=text)


def import_a_sheet(world, writer, text):
    file = json.dumps({"format": "twofold.character/1", "name": "Tam", "notes": text})
    import_file(writer.user, world.table.key, file.encode(), name="tam.json")


def import_a_vault(world, writer, text):
    send(writer, {"Imported.md": text}, confirm="yes")
    for imported in Note.objects.filter(title="Imported"):
        writer.do(services.change_note, key=imported.key, audience="table")


def copy_a_sheet(world, writer, text):
    sheet = Character.objects.filter(pk=world.table.wren.pk)
    sheet.update(notes=text)
    writer.post("duplicate_character", world.table.wren)
    writer.post("copy_character", world.table.wren, to=world.table.key)
    sheet.update(notes="")


def hidden_sheet(world, text):
    npc = world.table.npc("Guard")
    Character.objects.filter(pk=npc.pk).update(notes=text)
    return npc.key


def show_a_sheet(world, writer, text):
    writer.do(characters.set_shown, key=hidden_sheet(world, text), shown="sheet")


def hand_over_a_sheet(world, writer, text):
    writer.do(characters.hand_over, key=hidden_sheet(world, text), seat=world.table.player.seat.key)


WAYS = [
    save_notes,
    share_a_note,
    restore_a_version,
    save_other_texts,
    post_and_edit,
    import_a_sheet,
    import_a_vault,
    copy_a_sheet,
    show_a_sheet,
    hand_over_a_sheet,
]


def store_in_every_way(world, writer, text):
    world.at = world.table.last.at
    for way in WAYS:
        with suppress(Refused):
            way(world, writer, text)


def what_is_read(world, member):
    """Every page, with the texts of all the notes and sheets, as they were typed."""
    campaign = world.table.campaign
    token = world.token(member)
    urls = [
        *(f"/api/notes/{each.key}" for each in campaign.notes.all()),
        *(member.url("write_note", each) for each in campaign.notes.all()),
        *(member.url("export_character", each) for each in campaign.characters.all()),
    ]
    return everything(world, member) | {url: fetch(member, url, token) for url in urls}


@pytest.mark.parametrize(
    "text", ["Open\n\n> [!secret]\n> {}", "Open %% {} %%", "Open <!-- {} -->", "Open [[{}|a stranger]]"]
)
def test_no_way_of_storing_a_gms_text_gives_away_what_it_hides(table, text):
    world = Furnished(table)
    table.npc(MARKER)
    store_in_every_way(world, table.gm, text.format(MARKER))
    pages = what_is_read(world, table.other)
    assert [url for url, page in pages.items() if MARKER in page and MARKER not in url] == []


@pytest.mark.parametrize("way", WAYS)
def test_each_way_does_store_a_harmless_text(table, way):
    world = Furnished(table)
    world.at = table.last.at
    way(world, table.gm, MARKER)
    stored = [
        table.campaign.notes.filter(audience="table", text=MARKER),
        table.campaign.characters.filter(hidden=False, notes=MARKER),
        table.campaign.entries.filter(audience="table", words_text__contains=MARKER),
    ]
    assert any(rows.exists() for rows in stored)


def test_no_way_of_storing_a_players_text_unlocks_a_picture(table):
    world = Furnished(table)
    key = add_picture(table.gm.seat, drawn()).key
    store_in_every_way(world, table.player, f"![](picture:{key})")
    assert table.player.get("picture", key).status_code == 404
    assert table.other.get("picture", key).status_code == 404
