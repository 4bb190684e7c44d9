"""What becomes of secrets, pictures and links, whichever way a text is stored."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from campaigns.pictures import services as pictures
from campaigns.pictures.models import Picture
from campaigns.services.sessions import start_session
from characters.files.importing import import_file, import_sheets, preview_for
from characters.models import Character
from characters.services import characters
from characters.sheets import clean_sheet
from common.secret_blocks import disarmed
from tests.archives.zips import exported, imported
from tests.pictures.test_pictures import seen_by
from tests.rooms.exploring import drawn
from tests.world.test_links import STRANGER, backlinks, links
from world import services
from world.models import Note
from world.prose import prose

EVERYONE = ["gm", "player", "other"]
OLD_NOTES = "A smuggler.\n\n> [!secret]\n> A spy"


def upload(member):
    return member.post("upload_picture", picture=SimpleUploadedFile("map", drawn())).json()["id"]


def text_of(note):
    return Note.objects.get(pk=note.pk).text


def test_restoring_a_version_does_not_bring_back_a_removed_picture(table, write):
    key = upload(table.gm)
    journal = write("Log", by=table.player)
    table.gm.do(services.change_note, key=journal.key, body=f"Map ![](picture:{key})")
    table.gm.do(services.change_note, key=journal.key, body="No map")
    version = journal.versions.latest("pk").key
    table.other.do(services.restore_version, key=journal.key, version=version)
    assert text_of(journal) == "Map ![](picture:missing)"
    assert seen_by(table, key) == ["gm"]
    table.gm.do(services.restore_version, key=journal.key, version=version)
    assert seen_by(table, key) == EVERYONE


def test_restoring_a_version_refuses_a_hidden_name_as_a_save_does(table, write):
    write("Vhey", audience=[table.player.seat.key])
    journal = write("Log", STRANGER, audience="gm", by=table.player)
    table.player.do(services.change_note, key=journal.key, body="Nobody", audience="table")
    reply = table.player.post("restore_version", journal, version=journal.versions.get().key)
    assert "“Vhey” is hidden" in reply.json()["detail"]
    assert text_of(journal) == "Nobody"


def test_a_link_that_readers_already_had_does_not_block_an_edit(table):
    vhey = table.npc("Vhey")
    table.gm.do(characters.set_shown, key=vhey.key)
    table.gm.post("edit_character", table.wren, field="notes", value=STRANGER)
    table.gm.do(characters.set_hidden, key=vhey.key, hidden=True)
    reply = table.gm.post("edit_character", table.wren, field="notes", value=f"{STRANGER} More.")
    assert reply.status_code == 204


@pytest.mark.parametrize("comment", ["%% Vhey %%", "<!-- Vhey -->", "%% Vhey", "%%\nA\n\nVhey\n%%"])
def test_a_gms_comment_in_a_note_is_a_secret(table, write, api, comment):
    added = write("Added", f"Open {comment}")
    edited = write("Edited")
    table.gm.post("save_note", edited, text=f"Open {comment}")
    for note in (added, edited):
        assert api(table.player).note(note)["text"] == "Open"
        assert "Vhey" in api(table.gm).note(note)["text"]


def test_a_comment_is_refused_where_it_would_be_read(table, write):
    table.gm.do(start_session)
    text = "Open %% Vhey %%"
    for reply in (
        table.player.post("save_note", write("Log", by=table.player), text=text),
        table.gm.post("say", text=text),
        table.gm.post("edit_character", table.wren, field="notes", value=text),
        table.gm.post("edit_session", 1, field="summary", value=text),
        table.gm.post("edit_setting", field="description", value=text),
    ):
        assert "a comment that starts %%" in reply.json()["detail"]


def test_old_secrets_and_comments_leave_a_text_editable(table, write):
    table.gm.do(start_session)
    table.campaign.game_sessions.update(summary=OLD_NOTES)
    journal = write("Log", by=table.player)
    Note.objects.update(text=(sure := disarmed("100%% sure")))
    Character.objects.update(notes="100%% sure")
    table.player.post("edit_character", table.wren, field="notes", value="100%% sure\nMore")
    assert "100%% sure<br>\nMore" in table.player.get("sheet", table.wren).text
    assert table.gm.post("edit_session", 1, field="summary", value=f"We won.\n{OLD_NOTES}").status_code == 204
    assert table.gm.post("edit_session", 1, field="summary", value=f"{OLD_NOTES}\n> More").status_code == 422
    table.other.post("save_note", journal, text=f"{sure}\nMe too")
    assert "100%% sure<br>\nMe too" in table.player.get("note", journal).text


@pytest.mark.parametrize("gap", ["\n", " ", "\n\n"])
def test_a_command_after_a_picture_is_still_a_command(table, gap):
    picture = f"![](picture:{(key := upload(table.player))})"
    table.player.post("say", text=f"{picture}{gap}/w my map")
    assert table.last.words == {"text": f"my map\n{picture}"}
    assert table.last.audience == table.player.seat.key
    assert seen_by(table, key) == ["gm", "player"]
    for command in ("/gmroll d6", "/r d6"):
        assert table.player.post("say", text=f"{picture}{gap}{command}").status_code == 422
    table.player.post("say", text=f"{picture}{gap}/say d6")
    assert table.last.words == {"text": f"d6\n{picture}"}


@pytest.mark.parametrize("field", ["notes", "summary", "description", "gm_note"])
def test_a_picture_works_in_every_text(table, field):
    table.gm.do(start_session)
    key = upload(table.gm)
    route = {"summary": ["edit_session", 1], "description": ["edit_setting"]}
    route = route.get(field, ["edit_character", table.wren])
    table.gm.post(*route, field=field, value=f"![x](picture:{key})")
    Picture.objects.update(unused_since="2020-01-01T00:00Z")
    pictures.clear_all_unused()
    assert seen_by(table, key) == (["gm"] if field == "gm_note" else EVERYONE)
    table.gm.post(*route, field=field, value="")
    assert seen_by(table, key) == ["gm"]


def test_a_picture_on_a_sheet_is_shown_with_the_sheet(table):
    key = upload(table.gm)
    npc = table.npc()
    table.gm.post("edit_character", npc, field="notes", value=f"![](picture:{key})")
    table.gm.do(characters.set_shown, key=npc.key, shown="face")
    assert seen_by(table, key) == ["gm"]
    table.gm.do(characters.set_shown, key=npc.key, shown="sheet")
    assert seen_by(table, key) == EVERYONE


def test_an_archive_shows_its_pictures_to_the_same_readers(table, write):
    in_note, in_post, on_sheet, secret = keys = [upload(table.gm) for _ in range(4)]
    write("Map", f"![](picture:{in_note})\n\n> [!secret] ![](picture:{secret})")
    table.gm.post("say", text=f"![](picture:{in_post})")
    table.gm.post("edit_character", table.wren, field="notes", value=f"![](picture:{on_sheet})")
    there = imported(table.gm, exported(table.gm))
    there.seat.campaign.seats.filter(name="Pia").update(user=table.player.user)
    table.player.campaign = there.campaign
    assert [table.player.get("picture", key).status_code for key in keys] == [200, 200, 200, 404]


def test_a_players_note_neither_takes_over_nor_rewords_a_gms_link(table, write):
    vhey = table.npc("Vhey")
    note = write("Quay", "[[Vhey]] waits.")
    table.gm.do(characters.set_shown, key=vhey.key)
    own = write("Vhey", by=table.player, aliases=["Vhey"])
    assert links(table.gm, note) == [(vhey.key, "Vhey")]
    table.player.do(services.change_note, key=own.key, title="A fool")
    assert links(table.gm, note) == [(vhey.key, "Vhey")]
    assert links(table.other, note) == [(vhey.key, "Vhey")]
    table.gm.do(characters.set_hidden, key=vhey.key, hidden=True)
    assert links(table.other, note) == [(own.key, "Vhey")]


def test_a_player_cannot_find_a_masked_name_by_trying_titles(table, write, api):
    table.npc("Vhey")
    note = write("Quay", STRANGER)
    plain = write("Inn", "[[Vhey]]")
    before = api(table.player).note(note), prose(note.text, table.player.seat, note)
    own = write("Vhey", by=table.player)
    assert (api(table.player).note(note), prose(note.text, table.player.seat, note)) == before
    assert backlinks(api, table.player, own) == [plain.title]
    assert "“Vhey” is hidden" in table.gm.post("say", text=STRANGER).json()["detail"]


def test_a_secret_on_an_old_sheet_stays_one_through_an_edit(table):
    Character.objects.filter(pk=table.wren.pk).update(notes=OLD_NOTES, gm_note="Tall")
    table.player.post("edit_character", table.wren, field="notes", value=f"Rich.\n{OLD_NOTES}", was=OLD_NOTES)
    table.wren.refresh_from_db()
    assert table.wren.notes == "Rich.\nA smuggler."
    assert table.wren.gm_note == "Tall\n\n> [!secret]\n> A spy"
    assert table.last.words == {"text": "Rich.\nA smuggler."}


@pytest.mark.parametrize("who", ["gm", "player"])
def test_an_old_character_file_opens_with_its_secret_in_the_gms_note(table, who):
    file = json.loads(table.player.get("export_character", table.wren).text) | {"notes": OLD_NOTES}
    member = getattr(table, who)
    data = json.dumps(file).encode()
    assert "go to the GM’s note" in " ".join(preview_for(member.seat, data, "wren.json", None).remarks)
    [made] = import_file(member.user, table.key, data, name="wren.json")
    assert made.notes == "A smuggler."
    assert made.gm_note == "> [!secret]\n> A spy"
    assert "spy" not in table.last.words_text


def test_an_old_archives_sheet_has_its_secret_moved(table):
    Character.objects.filter(pk=table.wren.pk).update(notes=OLD_NOTES)
    wren = imported(table.gm, exported(table.gm)).seat.campaign.characters.get(name="Wren")
    assert wren.notes == "A smuggler."
    assert wren.gm_note == "> [!secret]\n> A spy"


@pytest.mark.parametrize("count", [1, 40])
def test_imported_sheets_have_their_links_and_pictures(table, write, api, count):
    key = upload(table.gm)
    mill = write("Mill")
    sheets = [clean_sheet("Tam", notes=f"[[Mill]] ![](picture:{key})")] * count
    import_sheets(table.gm.user, table.gm.seat, sheets, npc=False)
    assert backlinks(api, table.player, mill) == ["Tam"] * count
    assert seen_by(table, key) == EVERYONE
