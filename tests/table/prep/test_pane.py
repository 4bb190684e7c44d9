"""What the pane shows to whom, and what it remembers."""

import re

from bs4 import BeautifulSoup

from scenes.services.scenes import prepare_scene, start_scene

TEXT = "## Quay\n\n> Gulls.\n\nStealth vs 2\n\nRat x2: Bite 2d6\n\n- [ ] Why?\n\n> [!secret]\n> Zyz"


def table_of(member, **query):
    return BeautifulSoup(member.get("table", **query).text, "html.parser")


def test_a_player_reads_a_shared_note_with_no_controls(table, prep):
    pane = prep(TEXT, audience="table").pane(table.player)
    assert "Rat x2: Bite 2d6" in pane.text
    assert "Zyz" not in pane.text
    assert not pane.select("[hx-post], [data-ask], [data-edit], [data-choose]")


def test_a_hidden_note_is_to_a_player_like_none(table, prep):
    hidden = prep(TEXT).pane(table.player)
    missing = table.player.get("prep_pane", open=f"notes/{'f' * 12}/").text
    assert hidden == BeautifulSoup(missing, "html.parser")


def test_a_handout_can_be_shared_from_the_pane_and_an_adventure_cannot(prep):
    assert "Show everyone" in prep("# A letter\n\nDear Odo").says()
    assert "Show everyone" not in prep(f"{TEXT}\n\n## Stair").says()


def test_a_table_with_no_notes_shows_no_prep(table):
    for member in (table.gm, table.player):
        page = table_of(member)
        assert "prep" in page.main["data-closed"]
        assert not page.select(
            "#to-prep:not([hidden]), #closed-panes [data-open=prep]:not([hidden]), [href*='prep.']"
        )


def test_a_gms_place_is_remembered_and_not_logged(table, prep):
    note = prep(TEXT)
    seq = table.campaign.seq
    table.gm.post("prep_bookmark", open=note.address, part="at-quay")
    page = table_of(table.gm)
    assert table.campaign.seq == seq
    assert page.main["data-closed"] == ""
    assert page.select_one("#prep > [name=part]")["value"] == "at-quay"
    assert "Gulls" in page.select_one("#prep").text
    assert "Gulls" not in table_of(table.gm, open="").text


def test_another_page_hears_of_a_used_line_and_of_an_edit(table, prep):
    note = prep(TEXT)

    def news(act):
        seq = table.campaign.seq
        act()
        return table.gm.get("news", after=seq, follows=f"prep?open={note.address}").text

    assert "✓ Read aloud" in news(lambda: note.press("Read aloud"))
    assert "Terns" in news(lambda: note.edit("Gulls", "Terns"))


def test_a_prepared_scene_opens_and_is_saved_from_the_editor(table):
    scene = table.gm.do(prepare_scene, title="Ambush", words="Reeds.", joining=[table.wren])
    pane = table.gm.get("prep_pane", open=f"scenes/{scene.key}/").text
    assert table.gm.url("start_scene", scene) in pane
    assert "Leave out Wren" in pane
    table.gm.post("edit_scene", scene, field="title", value="Trap")
    table.gm.post("save_scene", scene, title="Ambush", was_title="Ambush", text="Mud.", was_text="Reeds.")
    scene.refresh_from_db()
    assert (scene.title, scene.words) == ("Trap", "Mud.")
    assert table.gm.post("save_scene", scene, text="x" * 2001).json()["field"] == "text"


def test_a_secret_in_a_scenes_words_stands_in_the_gms_pane_and_not_in_the_banner(table):
    scene = table.gm.do(prepare_scene, title="Ambush", words="Reeds.\n\n> [!secret]\n> Zyz")
    table.gm.do(start_scene, scene=scene.key)
    page = table_of(table.gm)
    assert "Zyz" in page.select_one("#cast .words:not(.phone) .secret").text
    assert "Zyz" not in page.select_one("#banner").text
    assert "Reeds." in table_of(table.player).select_one("#banner").text


def threads(member, note):
    return re.findall(r'id="thread-(\w+)"', member.get("note", note).text)


def test_a_tick_changes_one_character_of_its_own_line(table, prep):
    text = "- [ ] Who?\n%%\n- [ ] Who?\n%%\n- [ ] Who?\n\n```\n- [ ] Who?\n```\n\n1. [-] Done  "
    note = prep(text)
    first, third, secret, done = threads(table.gm, note.note)
    note.edit("- [ ] Who?\n%%\n- [ ] Who?\n%%", "- [ ] New\n- [ ] Who?\n%%\n- [ ] Who?\n%%")
    before = note.note.__class__.objects.get(pk=note.note.pk).text
    for thread, value in ((third, "on"), (third, "on"), (done, "off")):
        assert table.gm.post("tick_thread", note.note, field=thread, value=value).status_code == 204
    note.note.refresh_from_db()
    assert note.note.text == before.replace("%%\n- [ ] Who?\n\n", "%%\n- [x] Who?\n\n").replace("[-]", "[ ]")
    note.edit("Who?", "What?")
    assert table.gm.post("tick_thread", note.note, field=first, value="on").status_code == 409
    assert secret not in threads(table.gm, note.note)


def test_a_player_ticks_a_journal_and_none_of_its_secrets(table, prep):
    table.player.post("add_note", title="Log", text="- [ ] Pay", audience="table")
    journal = table.campaign.notes.get(title="Log")
    [before] = threads(table.other, journal)
    table.gm.post("save_note", journal, text="%%\n- [ ] Pay\n%%\n\n- [ ] Pay ||Zyz||")
    assert threads(table.other, journal) == [before]
    secret = threads(table.gm, journal)[0]
    assert table.other.post("tick_thread", journal, field=secret, value="on").status_code == 409
    journal.refresh_from_db()
    written = journal.text
    table.other.post("tick_thread", journal, field=before, value="on")
    journal.refresh_from_db()
    assert journal.text == written.replace("\n- [ ] Pay", "\n- [x] Pay") != written
    assert threads(table.spectator, journal) == []
    assert threads(table.player, prep("- [ ] Pay", audience="table").note) == []
