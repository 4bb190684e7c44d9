"""Reading, finding and listing long notes."""

import re
from html import unescape

import pytest
from django.db import connection

from common.markdown.pages import pages
from common.secret_blocks import without_secrets
from tests.world.adventures import adventure
from world import checking, sections, services, shelves
from world.models import Note

LONG = adventure(60_000)
ROWS = "\n".join(f"| row{number} | a cask of salt |" for number in range(3000))
SHAPES = {
    "an adventure": LONG,
    "no headings": "\n\n".join(f"Line {number} of the long log." for number in range(3000)),
    "3,000 headings": "\n\n".join(f"## Room {number}\nDust." for number in range(3000)),
    "one table": f"| Name | Thing |\n|---|---|\n{ROWS}",
    "one line": "salt and tide " * 6000 + "end",
    "one word": "x" * 70_000,
    "one fence": f"```\n{ROWS}\n```",
}


def drawn(member, note, **query):
    return (
        member.get("note", note, **query).text.partition('<article id="note"')[2].partition("</article>")[0]
    )


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_any_long_text_is_cut_into_small_pages_with_a_short_contents_list(text):
    found = pages(text)
    assert "".join(text[page.start : page.end] for page in found) == text
    assert max(page.end - page.start for page in found) <= 14_000
    assert len(found) < len(text) / 4000
    assert 1 < len(sections.opened(text).contents()) <= 120


def test_a_short_note_is_one_page(table, write):
    page = drawn(table.player, write("Keep", adventure(15_000)))
    assert "Room 9" in page
    assert 'rel="next"' not in page


def test_next_leads_through_the_whole_of_a_readers_text(table, write):
    note = write("Keep", LONG)
    seen = [drawn(table.player, note)]
    while turn := re.search(r'rel="next" href="\?at=([^"]*)"', seen[-1]):
        seen.append(drawn(table.player, note, at=turn[1]))
    assert re.findall(r"coin\d+x", "".join(seen)) == re.findall(r"coin\d+x", LONG)
    assert "hush" not in "".join(seen)


def test_a_players_pages_and_results_are_the_same_whatever_the_secrets(table, write):
    note = write("Keep", without_secrets(LONG))

    def read():
        found = table.player.get("find", q="coin20x", box="").text
        return [found, *(drawn(table.player, note, at=at) for at in ("", "~3", "Room 20", "Tunnel"))]

    before = read()
    table.gm.do(services.change_note, key=note.key, body=f"%%\n# Tunnel\n{ROWS}\n%%\n\n{LONG}")
    assert read() == before


@pytest.mark.parametrize(
    ("at", "anchor"), [("Room 20#Loot", "at-loot"), ("at-loot--20~1", "at-loot--20"), ("^cask", "block-cask")]
)
def test_a_link_opens_the_right_one_of_repeated_headings(table, write, at, anchor):
    note = write("Keep", LONG.replace("- coin20x", "Here. ^cask\n\n- coin20x"))
    _, after = drawn(table.player, note, at=at).split(f'id="{anchor}"')
    assert re.search(r"coin\d+x", after)[0] == "coin20x"


def test_a_page_keeps_its_place_when_its_heading_goes():
    at = sections.opened(LONG, "Room 20").at
    assert "coin20x" in sections.opened(LONG.replace("Room 20", "Cellar"), at).source


def test_a_page_has_the_footnotes_and_addresses_that_others_define(table, write):
    uses = "Salt[^s] and [a map][m]."
    defined = "[^s]: From the pans.\n\n[m]: https://example.org/map"
    note = write("Keep", f"{uses}\n\n{LONG.replace('- coin20x', f'{uses} coin20x')}\n\n{defined}")
    for at in ("", "Room 20#Loot"):
        page = drawn(table.player, note, at=at)
        assert "From the pans." in page
        assert 'href="https://example.org/map"' in page


def test_a_page_inside_a_table_or_a_secret_starts_as_they_did(table, write):
    note = write("Stock", f"%%\n{SHAPES['one table']}\n%%")
    assert re.search(r'class="secret".*<th>Name</th>.*row1000', drawn(table.gm, note, at="~3"), re.DOTALL)


def test_a_secret_on_a_later_page_can_be_revealed(table, write):
    page = drawn(table.gm, write("Keep", LONG), at="Room 21")
    assert page.count("All know this secret") == page.count("hush")


def test_show_preview_and_versions_draw_one_page(table, write):
    note = write("Keep", LONG)
    before = table.campaign.seq
    table.gm.post("show_note", note)
    table.gm.do(services.change_note, key=note.key, body=f"{LONG}\n\nMore")
    for reply in (
        table.player.get("news", after=before, follows="shown"),
        table.gm.post("preview_note", text=LONG),
        table.gm.get("note_versions", note),
    ):
        assert "coin1x" in reply.text
        assert "coin20x" not in reply.text
    assert "coin20x" in table.gm.get("note_versions", note, at="Room 20#Loot").text


def test_a_result_opens_at_its_word(table, write):
    note = write("Keep", LONG.replace("coin25x", "Émeraude"))
    found = table.player.get("find", q="emeraude keep", box="").text
    assert "Émeraude" in found
    assert "?find=emeraude#found" in unescape(found)
    assert '<span class="anchor" id="found"></span>Émeraude' in drawn(table.player, note, find="emeraude")
    assert "Keep" in table.gm.get("find", q="hush25 coin1x", box="").text
    assert "Keep" not in table.player.get("find", q="hush25 coin1x", box="").text


def test_the_search_and_the_backlinks_follow_an_edit(table, write):
    hub = write("Far")
    links = "\n\n".join(f"[[Name {number}]]" for number in range(3000))
    note = write("Keep", f"{LONG}\n\n{links}\n\n[[Far]]")
    assert "Keep" in table.player.get("note", hub).text.partition("Mentioned in")[2]
    rows = set(note.excerpts.values_list("pk", flat=True))
    table.gm.do(services.change_note, key=note.key, body=note.text.replace("coin9x", "opal"))
    assert len(rows - set(note.excerpts.values_list("pk", flat=True))) <= 2
    assert "Keep" in table.player.get("find", q="opal", box="").text
    assert "Keep" not in table.player.get("find", q="coin9x", box="").text


def test_the_limits_are_named_and_count_no_secret_against_a_player(table, write, monkeypatch):
    assert "the most is 1,000,000" in table.gm.post("add_note", title="A", text="x" * 1_000_001).text
    monkeypatch.setattr(services, "MAX_OWN_CHARACTERS", checking.MAX_OWN_TEXT)
    journal = write("Journal", "One", by=table.player)
    table.gm.do(services.change_note, key=journal.key, body="One\n\n> [!secret] " + "x" * 90_000)
    assert table.player.post("save_note", journal, text="y" * 100_000).status_code == 200
    assert "the most is 100,000" in table.player.post("save_note", journal, text="y" * 100_001).text
    assert "100,000 characters in all" in table.player.post("add_note", title="B", text="z").text


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps long texts apart.")
def test_a_notes_text_is_its_last_column(db):
    columns = connection.introspection.get_table_description(connection.cursor(), Note._meta.db_table)
    assert columns[-1].name == "text"


def listed(member, *page, **query):
    nav = member.get(*page, **query).text.partition('id="shelves"')[2].partition("</nav>")[0]
    return re.findall(r"(?:<h\d>|<li>)<a [^>]*>([^<]*?) ?<", nav)


@pytest.fixture
def filed(write):
    folders = {"Room 10": "Zyzact 2/Cellars", "Room 2": "Zyzact 2/Cellars", "End": "Zyzact 10", "Odo": ""}
    return {title: write(title, folder=folder, tags=["Places"]) for title, folder in folders.items()}


def test_a_gm_lists_by_folder_and_a_player_by_tag_in_natural_order(table, filed):
    tree = ["Zyzact 2", "Cellars", "Room 2", "Room 10", "Zyzact 10", "End", "Places", "Odo"]
    assert listed(table.gm, "notes") == tree
    assert listed(table.player, "notes") == ["Places", "End", "Odo", "Room 2", "Room 10"]
    assert listed(table.player, "notes", q="zyzact") == []
    assert table.player.get("notes", folder="Zyzact 10").text.count("Zyzact") == 0
    assert "Zyzact" not in table.gm.get("note", filed["End"], **{"as": table.player.seat.key}).text


def test_a_large_world_opens_only_the_folder_that_is_being_read(table, filed, monkeypatch):
    monkeypatch.setattr(shelves, "LISTED", 2)
    assert listed(table.gm, "notes") == ["Zyzact 2", "Zyzact 10", "Places", "Odo"]
    opened = ["Zyzact 2", "Cellars", "Room 2", "Room 10", "Zyzact 10", "Places"]
    assert listed(table.gm, "note", filed["Room 2"]) == opened
    assert "Room 10" in table.gm.get("notes", folder="Zyzact 2/Cellars").text.partition('id="folder"')[2]


def test_links_by_path_outlast_a_rename_and_a_move(table, write, filed):
    road = write("Road", "[[Cellars/Room 2]] [[Zyzact 2/Cellars/Room 2.md#Door|there]] [[Room 2]]")
    room = filed["Room 2"]
    for change in ({"title": "Vault"}, {"folder": " Attics / East "}):
        before = table.campaign.seq
        table.gm.post("save_note", room, **change)
        for member in (table.gm, table.player):
            assert drawn(member, road).count(f"/{room.key}/") == 3
            assert "Road" in member.get("note", room).text.partition("Mentioned in")[2]
    assert Note.objects.get(pk=room.pk).path == "Attics/East/Room 2.md"
    assert table.campaign.entries.get(seq__gt=before).audience == "gm"


def test_only_a_gms_note_goes_in_a_folder_that_a_disk_could_hold(table, write):
    assert table.player.post("add_note", title="Mine", folder="Secrets").status_code == 403
    assert table.gm.post("add_note", title="Out", folder="../Up").status_code == 422
