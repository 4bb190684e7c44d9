import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.live.listeners import Listener, read
from campaigns.services import sessions
from characters.files.importing import import_sheets
from characters.services import characters
from characters.sheets import clean_sheet
from common.errors import Refused
from scenes.services import cast, extras, scenes
from story.posts import html_of, read_posts
from story.services import post
from story.striking import strike_words
from table.views.live import as_item
from world import services, shelves
from world.prose import prose


def links(member, source, text=None):
    """The key and the words of each link, as this member reads them."""
    html = prose(source.text if text is None else text, member.seat, source)
    return re.findall(r'<a class="link" href="[^"]*/(\w+)/">(.*?)</a>', html)


def rename(table, note, title):
    table.gm.do(services.change_note, key=note.key, title=title)


def backlinks(api, member, note):
    return [each["title"] for each in api(member).note(note)["backlinks"]]


@pytest.mark.parametrize("typed", ["Odo’s Boat", "odo's boat", "ODOS  BOAT", "Odo’s Boat#Hold", "the tub"])
def test_a_link_matches_whatever_the_case_or_apostrophe(table, write, typed):
    boat = write("Odo’s Boat", aliases=["The Tub"])
    assert links(table.player, write("Log", f"[[{typed}|she]], not `[[{typed}]]`")) == [(boat.key, "she")]


def test_links_name_characters_work_in_tables_and_stay_text(table, write):
    bold = write("<b>")
    note = write("Log", "|a|\n|-|\n|[[wren\\|her]]|\n\n[[<b>]] [[<i>]] [[/r 2d6]]")
    assert links(table.player, note) == [(table.wren.key, "her"), (bold.key, "&lt;b&gt;")]
    page = table.player.get("note", note).text
    assert "[[/r 2d6]]" in page
    assert "<i>" not in page


def test_a_link_survives_renames_and_the_old_name_is_free_again(table, write, api):
    mill = write("Mill")
    before = write("Before", "[[mill]] [[Wren]]")
    rename(table, mill, "Old mill")
    rename(table, mill, "Ruin")
    table.player.post("edit_character", table.wren, field="name", value="Lark")
    new_mill = write("Mill")
    after = write("After", "[[mill]] [[Wren]]")
    assert links(table.player, before) == [(mill.key, "Ruin"), (table.wren.key, "Lark")]
    assert links(table.player, after) == [(new_mill.key, "mill")]
    assert (backlinks(api, table.player, mill), backlinks(api, table.player, new_mill)) == (
        ["Before"],
        ["After"],
    )


def test_a_link_to_something_hidden_is_a_link_to_nothing(table, write, api):
    note = write("Log", "[[Cellar]] and [[Deckhand|a man]]")
    nothing = prose(note.text, table.player.seat, note), api(table.player).note(note)
    cellar = write("Cellar", "[[Log]]", audience="gm")
    table.npc()
    rename(table, cellar, "Lair")
    assert (prose(note.text, table.player.seat, note), api(table.player).note(note)) == nothing
    assert "link=Cellar" in nothing[0]
    assert "Deckhand" not in str(nothing)
    assert nothing[1]["html"] == "<p>Cellar and a man</p>\n"
    assert len(links(table.gm, note)) == 2
    table.gm.do(services.set_known, key=cellar.key, seat=table.player.seat.key, knows=True)
    assert (links(table.player, note), links(table.other, note)) == ([(cellar.key, "Lair")], [])


def test_of_equal_titles_each_reader_gets_one_that_they_may_see(table, write):
    hidden = write("Pell", audience="gm")
    shown = write("Pell")
    note = write("Log", "[[Pell]]")
    rename(table, hidden, "Traitor")
    rename(table, shown, "Sergeant")
    assert links(table.gm, note) == [(hidden.key, "Traitor")]
    assert links(table.player, note) == [(shown.key, "Sergeant")]


def test_a_link_works_everywhere_for_just_those_who_know_its_note(table, write):
    coat = write("Coat", audience=[table.player.seat.key])
    before = table.campaign.seq
    table.gm.post("edit_character", table.odo, field="notes", value="[[Coat]]")
    table.other.post("say", text="[[Coat]]")
    members = (table.other, table.player, table.spectator, table.gm)
    link = f'/{coat.key}/">Coat</a>'
    listeners = [Listener(each.seat, before, as_item, lambda: True) for each in members]
    for member, reply in zip(members, read(table.campaign.pk, listeners), strict=True):
        pages = [member.get("sheet", table.odo).text, member.get("table").text, reply.chunk.decode()]
        assert [link in page for page in pages] == [member in (table.player, table.gm)] * 3
    assert 'class="offer"' not in table.spectator.get("table").text
    assert table.player.get("new_note", link="coat").status_code == 302
    assert 'value="coat"' in table.other.get("new_note", link="coat").text


def test_backlinks_come_only_from_what_the_reader_can_read(table, write, api):
    mill = write("Mill")
    npc = table.npc()
    note = write("Open", "> [!secret]\n> [[Mill]]")
    table.gm.post("edit_character", npc, field="notes", value="[[Mill]]")
    table.gm.post("edit_character", npc, field="shown", value="face")
    table.gm.post("edit_character", table.odo, field="gm_note", value="[[Mill]]")
    table.player.post("edit_character", table.wren, field="notes", value="[[Mill]]")
    assert backlinks(api, table.gm, mill) == ["Deckhand", "Odo", "Open", "Wren"]
    assert backlinks(api, table.player, mill) == ["Wren"]
    table.gm.do(services.change_note, key=note.key, body="[[Mill]]")
    table.player.post("edit_character", table.wren, field="notes", value="")
    assert backlinks(api, table.player, mill) == ["Open"]


def test_the_story_has_posts_shows_summaries_and_rolls(table, write):
    mill = write("Mill", "[[Wren]]")
    table.gm.do(sessions.start_session)
    for line in ("To the [[mill]]!", "[[Mill|There]]!"):
        table.player.post("say", text=line)
    said = table.last
    table.gm.do(sessions.end_session)
    table.gm.do(sessions.start_session)
    table.gm.post("show_note", mill)
    table.gm.post("edit_session", 2, field="summary", value="[[Mill]]")
    table.player.roll(table.wren, "Stealth")
    table.gm.roll(table.odo, "Notice", seen_by="gm")
    rename(table, mill, "Ruin")

    def story(member, name, subject):
        return re.findall(r"Session (\d) <small>(.*?)<", member.get(name, subject).text)

    assert story(table.other, "note", mill) == [("2", "shown, summary"), ("1", "2 posts")]
    assert story(table.other, "about_character", table.wren) == [("2", "in play")]
    assert "Ruin" in table.other.get("about_character", table.wren).text
    assert story(table.gm, "about_character", table.odo)
    assert not story(table.player, "about_character", table.odo)
    link = f'<a class="link" href="{table.gm.url("note", mill)}">There</a>'
    assert html_of(read_posts([said]).values(), table.player.seat) == {said.seq: f"<p>{link}!</p>\n"}
    table.player.do(strike_words, seq=said.seq)
    assert story(table.other, "note", mill)[1] == ("1", "1 post")


def test_suggestions_start_with_what_was_typed(table, write):
    for title, audience in (("The wreck", "table"), ("Wreckers", "table"), ("Wreck’s log", "gm")):
        write(title, audience=audience)
    found = table.player.get("suggest_links", q="WRE").json()["found"]
    assert [each["title"] for each in found] == ["Wreckers", "Wren", "The wreck"]


@pytest.mark.parametrize("more", [2, 70])
def test_a_notes_page_makes_few_queries_and_lists_few_notes(table, write, more):
    hub = write("Hub", " ".join(f"[[Note {number}]]" for number in range(more)), tags=["Places"])
    for number in range(more):
        write(f"Note {number}", "[[Hub]]", tags=["Clues"])
    assert table.gm.client
    with CaptureQueriesContext(connection) as captured:
        page = table.gm.get("note", hub).text
    assert len(captured) == 12
    assert page.count('class="link"') == more
    assert page.partition('id="page"')[0].count("<li>") == (3 if more == 2 else 1)
    assert "Note 1" in table.gm.get("note", hub, q="note 1").text.partition('id="page"')[0]
    assert table.gm.get("notes", tag="clues").text.partition('id="page"')[2].count("<li>") == more


def test_a_long_shelf_lists_a_few_and_a_table_has_its_open_dice(table, write, monkeypatch):
    monkeypatch.setattr(shelves, "LISTED", 7)
    places = [write(f"Place {number}", tags=["Places"]) for number in range(9)]
    write("Weather", "> [!secret]\n> 1. a\n> 2. b\n\n|2d6|Sky|\n|-|-|\n|2-12|Fog|", tags=["Tables"])
    write("Abyss", audience="gm", tags=["Places"])

    def listed(*page):
        return re.findall(
            r">(Place \d|Weather.*?)</a>", table.player.get(*page).text.partition('id="page"')[0]
        )

    assert listed("notes") == [*(f"Place {n}" for n in range(6)), "Weather <small>2d6</small>"]
    assert listed("note", places[2]) == [f"Place {n}" for n in range(2, 8)]


def test_other_words_cannot_carry_a_hidden_name_to_the_table(table, api):
    table.npc("Vhey")
    table.gm.do(sessions.start_session)
    gm = table.gm
    text = "It is [[Vhey|the stranger]]."
    seq = table.gm.do(post, text="Who?").seq
    assert "“Vhey” is hidden" in gm.post("read_box", text=text).text
    for refusal in (
        gm.post("say", text=text),
        gm.post("say", text=text, to=table.player.seat.key),
        gm.post("save_post", seq, text=text),
        gm.post("edit_character", table.wren, field="notes", value=text),
        gm.post("edit_session", 1, field="summary", value=text),
        gm.post("edit_setting", field="description", value=text),
    ):
        assert "“Vhey” is hidden" in refusal.json()["detail"]
    assert gm.post("say", text=text, to="gm").status_code == 204
    assert gm.post("edit_character", table.wren, field="gm_note", value=text).status_code < 300
    scene = gm.do(scenes.prepare_scene, title="Quay", words=text)
    gm.do(scenes.start_scene, scene=scene.key)
    assert api(table.player).get("~/scene").json()["words"] == "It is the stranger."
    assert "Vhey" not in api(table.player).get("~/log").text
    # A task is plain text, so nobody takes its link for a disguise.
    gm.roll(table.wren, "Sailing", task=text)
    assert text in gm.get("table").text
    # To a player it is like a link to nothing.
    assert table.player.post("say", text=text).status_code == 204


STRANGER = "It is [[Vhey|the stranger]]."


def test_other_words_cannot_carry_the_name_of_something_that_a_gm_has_yet_to_make(table, write):
    gm = table.gm
    gm.do(sessions.start_session)
    for refusal in (
        gm.post("say", text=STRANGER),
        gm.post("edit_character", table.wren, field="notes", value=STRANGER),
        gm.post("edit_session", 1, field="summary", value=STRANGER),
    ):
        assert refusal.status_code == 422
        assert "“Vhey”" in refusal.json()["detail"]
    known = write("Vhey")
    assert gm.post("edit_session", 1, field="summary", value=STRANGER).status_code < 300
    rename(table, known, "Captain Vhey")
    assert gm.post("edit_session", 1, field="summary", value=f"{STRANGER} More.").status_code < 300


def test_a_sheet_is_not_shown_or_handed_over_with_a_hidden_name_in_its_links(table):
    vhey = table.npc("Vhey")
    npc = table.npc()
    table.gm.post("edit_character", npc, field="notes", value=f"{STRANGER} [[Deckhand|He]] knows.")
    table.gm.do(characters.set_shown, key=npc.key, shown="face")
    with pytest.raises(Refused, match=r"“Vhey” is hidden.*Deckhand’s notes"):
        table.gm.do(characters.set_shown, key=npc.key, shown="sheet")
    with pytest.raises(Refused, match="“Vhey” is hidden"):
        table.gm.do(characters.hand_over, key=npc.key, seat=table.player.seat.key)
    assert table.player.get("export_character", npc).status_code == 404
    table.gm.do(characters.set_shown, key=vhey.key, shown="face")
    table.gm.do(characters.set_shown, key=npc.key, shown="sheet")
    assert STRANGER in table.player.get("export_character", npc).text


def test_a_scene_does_not_start_by_showing_a_sheet_with_a_hidden_name_in_its_links(table):
    table.npc("Vhey")
    scene = table.gm.do(scenes.prepare_scene, title="Quay")
    joining = [extras.from_line(table.gm.seat, "Guard: Might 2", "sheet")]
    [guard] = table.gm.do(cast.add_to_cast, scene=scene.key, joining=joining)
    table.gm.post("edit_character", guard.character, field="notes", value=STRANGER)
    with pytest.raises(Refused, match=r"“Vhey” is hidden.*Guard’s notes"):
        table.gm.do(scenes.start_scene, scene=scene.key)
    assert table.player.get("export_character", guard.character).status_code == 404


@pytest.mark.parametrize("count", [1, 40])
def test_an_imported_sheet_brings_dead_links_but_no_hidden_name(table, count):
    def bring(**how):
        sheets = [clean_sheet("Tam", notes=STRANGER)] * count
        return import_sheets(table.gm.user, table.gm.seat, sheets, **how)

    assert len(bring(npc=False)) == count
    table.npc("Vhey")
    assert len(bring(npc=True)) == count
    with pytest.raises(Refused, match="“Vhey” is hidden"):
        bring(npc=False)


def test_a_note_that_players_edit_takes_no_hidden_name(table, write):
    write("Vhey", audience=[table.player.seat.key])
    journal, own = (write("Log", audience=each, by=table.player) for each in ("table", "gm"))
    table.gm.do(services.change_note, key=journal.key, body=f"> [!secret]\n> {STRANGER}")
    table.gm.do(services.change_note, key=own.key, body=STRANGER)
    for refusal in (
        table.gm.post("save_note", journal, text=STRANGER),
        table.player.post("save_note", own, audience="table"),
        table.player.post("add_note", title="Gossip", text=STRANGER, audience="table"),
    ):
        assert refusal.status_code == 422
        assert "“Vhey” is hidden" in refusal.json()["detail"]


def test_a_note_masks_every_link_that_its_page_does(table, write, api):
    note = write("Log", "[[Vhey|the [tall] one]] [[Vhey|*a*\nman]] [[Vhey [1]|him]] [[Vhey|a|b]]")
    page = prose(note.text, table.player.seat, note)
    assert page.count("Vhey") == api(table.player).note(note)["text"].count("Vhey")
    assert page.count("Vhey") == table.campaign.notes.get().excerpts.get().words.count("Vhey")


def test_backlinks_come_a_page_at_a_time(table, write):
    hub = write("Hub")
    for number in range(32):
        write(f"Note {number:02}", "[[Hub]] [[Wren]]")

    def listed(name, subject, **query):
        page = table.player.get(name, subject, **query).text.partition("Mentioned in")[2]
        return re.findall(r"Note (\d\d) <small>", page)

    for name, subject in (("note", hub), ("about_character", table.wren)):
        assert len(listed(name, subject)) == 30
        assert "mentions=2" in table.player.get(name, subject).text
        assert listed(name, subject, mentions=2) == ["30", "31"]
