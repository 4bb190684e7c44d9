"""Tables in the shapes that people write them, and lines that call other tables."""

from pathlib import Path

import pytest
from django.db import connection

from tests.rooms.exploring import note
from tests.world.rolling import forms, page, roll
from world.services import change_note
from world.tables import finding
from world.tables.finding import Part, rolling_parts
from world.tables.passages import PASSAGE
from world.tables.rolling import MAX_THROWS


def grid(*rows):
    head, *others = rows
    return "".join(f"| {row} |\n" for row in (head, "|".join("-" * (head.count("|") + 1)), *others))


def sample(table, name):
    notes = {}
    for file in (vault := Path(__file__).parent / "vaults" / name).rglob("*.md"):
        notes[file.stem] = made = note(table.gm, file.stem, file.read_text(encoding="utf-8"), "table")
        made.path = file.relative_to(vault).as_posix()
        made.save()
    return notes


@pytest.mark.parametrize(
    ("vault", "title", "labels", "place", "faces", "result"),
    [
        ("block-id", "Fog", ["d2", "d2"], 0, [2], "Thick"),
        ("block-id", "Fog", ["d2", "d2"], 1, [1], "Low"),
        ("nested-dice", "Catch", ["d2"], 0, [1, 3, 2], "3 eels and a kettle"),
        ("d66", "Finds", ["d66"], 0, [4, 6], "Shelf 4"),
        ("tables-without-dice", "Names", ["d3", "d3", "d100", "d4"], 0, [3], "Tam"),
        ("tables-without-dice", "Names", ["d3", "d3", "d100", "d4"], 1, [1], "Rope"),
        ("tables-without-dice", "Names", ["d3", "d3", "d100", "d4"], 2, [100], "Good"),
        ("tables-without-dice", "Names", ["d3", "d3", "d100", "d4"], 3, [4], "Crow"),
        ("dice-in-link-line", "Road", ["d2"], 0, [1, 2], "Sleet"),
    ],
)
def test_the_samples(table, load_dice, vault, title, labels, place, faces, result):
    source = sample(table, vault)[title]
    assert [form.label for form in forms(table.player, source) if not form.is_quiet] == labels
    assert "table-problems" not in page(table.player, source)
    load_dice(*faces)
    roll(table.player, source, place=place)
    assert table.last.words["result"] == result


@pytest.mark.parametrize(
    ("text", "label", "faces", "result"),
    [
        (grid("Roll | X", "2-6 | a", "7-12 | b"), "2d6", [3, 4], "b"),
        (grid("Roll | X", "11–36 | a", "41–66 | b"), "d66", [4, 1], "b"),
        (grid("Die | X", "01—50 | a", "51—00 | b"), "d100", [100], "b"),
        (grid("Roll | X", "1-9 | a", "10-17 | b", "18+ | c"), "d20", [20], "c"),
        (grid("d10 | X", "0-4 | a", "5-9 | b"), "d10", [10], "a"),
        (grid("d4 | X", "0 or less | a", "1 or 2 | b", "3-4 | c", "5 | d", "≥6 | e"), "d4", [2], "b"),
        (grid("`dice: d2` | X", "**Day** | ", "1 | a", "2 | b"), "d2", [2], "b"),
        ("Roll 1d4:\n\n" + grid("# | X", "1-3 | a", "4 | b"), "d4", [4], "b"),
        (grid("d6 | X | d6 | X | d6 | X", "1 | a | 3 | c | 5-6 | e", "2 | b | 4 | d | | "), "d6", [6], "e"),
        (grid("d2 | Who | d2 | Why", "1 | a | 1 | c", "2 | b | 2 | d"), "d2", [1, 2], "Who: a; Why: d"),
        (grid("d3 | 1 | 2 | 3", "1 | a | b | c", "2 | d | e | f", "3 | g | h | i"), "d3", [2, 3], "f"),
        ("## 2d2 beasts\n2. a\n3. b\n4. c", "2d2", [2, 2], "c"),
        ("Roll a d2:\n- a\n- b", "d2", [2], "b"),
        ("1. a\n2. b\n^id", "d2", [2], "b"),
        ("1. a\n2. b\n\n^id", "d2", [2], "b"),
        (
            grid("d2 | X", "1-2 | `dice: 2d6*10` gp, `dice+: 1d4 + 1\\|noform`"),
            "d2",
            [1, 3, 4, 2],
            "70 gp, 3",
        ),
    ],
)
def test_a_table_wears_a_button_and_no_warning(table, load_dice, text, label, faces, result):
    source = note(table.gm, "T", text, "table")
    assert [(form.label, form.is_quiet) for form in forms(table.gm, source)] == [(label, False)]
    assert "table-problems" not in page(table.gm, source)
    load_dice(*faces)
    roll(table.gm, source)
    assert table.last.words["result"] == result


def test_a_line_in_part_of_a_row_names_its_cells(table, load_dice):
    load_dice(4)
    reply = roll(table.gm, sample(table, "tables-without-dice")["Names"], place=3)
    assert '"line": "1 2 4"' in reply["HX-Trigger"]


@pytest.mark.parametrize(
    "text",
    [
        grid("Item | Price", "Rope | 1", "Oil | 2") + "^prices",
        grid("STR | DEX", "12 | 14"),
        grid("Level | XP", "1 | 0", "2 | 300"),
        grid("Roll | Means", "6- | Miss", "7-9 | Cost", "10+ | Hit"),
    ],
)
def test_a_table_of_data_has_no_control(table, text):
    assert forms(table.gm, note(table.gm, "T", text, tags=["Tables"])) == []


@pytest.mark.parametrize(
    "text",
    [
        "Take 1d6 damage, and then:\n1. a\n2. b",
        "## Fighter (d10)\n" + grid("Level | Gains", "1 | a", "2 | b"),
        grid("Crew", "a", "b"),
    ],
)
def test_steps_wear_no_button_but_can_be_rolled(table, load_dice, text):
    source = note(table.gm, "T", text)
    assert [form.is_quiet for form in forms(table.gm, source)] == [True]
    assert "table-problems" not in page(table.gm, source)
    load_dice(2)
    roll(table.gm, source)
    assert table.last.words["result"] == "b"


@pytest.mark.parametrize(("tags", "path"), [(["Tables"], ""), ([], "Prep/Random tables/T.md")])
def test_a_note_filed_under_tables_has_buttons_and_dice(table, tags, path):
    source = note(table.gm, "T", "> [!secret]\n> 1. x\n> 2. y\n\nOpen:\n1. a\n2. b\n3. c", tags=tags)
    source.path = path
    source.save()
    assert [form.is_quiet for form in forms(table.gm, source)] == [False, False]
    assert source.dice == "d3"


LISTS = (
    grid("Given | Family", "Oda | Reed", "Brin | Marsh", "Tam | ")
    + "^names\n\n- gull\n- seal\n\n^beasts\n\n"
    + grid("dice: 1d4 | Sky | Sea", "1-2 | fog | calm", "3-4 | rain | swell")
    + "^weather"
)


@pytest.mark.parametrize(
    ("call", "faces", "result"),
    [
        ("[[Lists#^beasts]]", [2], "seal"),
        ("2[[Lists^Beasts]]", [2, 1], "seal, gull"),
        ("2d[[Lists^beasts]]", [2, 1], "seal, gull"),
        ("1d4[[Lists^beasts]]", [3, 1, 1, 2], "gull, gull, seal"),
        ("[](Lists.md#^beasts)", [1], "gull"),
        ("[[Lists^names]]", [1], "Given: Oda; Family: Reed"),
        ("[[Lists^names]]\\|Family", [2], "Marsh"),
        ("[[Lists^weather]]\\|Sea\\|nodice", [3], "swell"),
        ("[[Lists^weather]]\\|xy", [3], "rain"),
        ("[[Lists^weather]]\\|Sky\\|lookup=1d2+2", [1], "rain"),
        ("[[Old/Gone^x]]", [], "Gone (not rolled)"),
        ("999999[[Lists^beasts]]", [1] * MAX_THROWS, "gull, " * (MAX_THROWS - 1) + "(not rolled)"),
    ],
)
def test_a_line_calls_another_table(table, load_dice, call, faces, result):
    note(table.gm, "Lists", LISTS, "table", tags=["Folk"])
    load_dice(1, *faces)
    roll(table.player, note(table.gm, "T", grid("d2 | X", f"1-2 | `dice: {call}`"), "table"))
    assert table.last.words["result"] == result


def test_a_players_roll_calls_the_table_in_the_folder_that_they_do_not_see(table, load_dice):
    for folder in ("North", "South"):
        note(table.gm, "Lists", f"- {folder} wind\n- calm\n\n^winds", "table", folder=folder)
    load_dice(1, 1)
    roll(table.player, note(table.gm, "T", "1. `dice: [[South/Lists^winds]]`\n2. b", "table"))
    assert table.last.words["result"] == "South wind"


def test_a_call_follows_a_rename(table, load_dice):
    lists = note(table.gm, "Lists", LISTS, "table")
    source = note(table.gm, "T", "1. `dice: [[Lists^beasts]]`\n2. b", "table")
    table.gm.do(change_note, key=lists.key, title="Oddments")
    load_dice(1, 2)
    roll(table.player, source)
    assert table.last.words["result"] == "seal"


def test_a_link_rolls_the_table_under_its_heading_and_only_mentions_steps(table, load_dice):
    note(
        table.gm,
        "Keep",
        "## Gate\n1. Knock\n2. Wait\n## Guards (d2)\n1. one\n2. two",
        "table",
        tags=["Places"],
    )
    text = "1. [[#Sky]], [[Keep#Guards (d2)]], [[Keep#Gate]], [[#Gone]]\n2. b\n## Sky\n1. fog\n2. rain"
    load_dice(1, 2, 1)
    roll(table.player, note(table.gm, "Day", text, "table"))
    assert table.last.words["result"] == "rain, one, Keep › Gate, Day"


def test_links_that_roll_are_found_in_one_query(table, django_assert_num_queries):
    secret = "> [!secret]\n> 1. a\n> 2. b\n> ^lies"
    text = f"## Gate\n1. Knock\n2. Wait\n## Loot\n{grid('Roll | X', '1 | a', '2 | b')}^loot\n## End\n{secret}"
    keep = note(table.gm, "Keep", text, "table", tags=["Places"]).key
    hidden = note(table.gm, "Sky", "1. fog\n2. rain", tags=["Tables"]).key
    parts = [Part(hidden), *(Part(keep, within) for within in ("", "Gate", "Loot", "^loot", "^lies"))]
    player = table.player.seat
    with django_assert_num_queries(1):
        opened = rolling_parts(player, parts)
    assert opened == {Part(keep, "Loot"), Part(keep, "^loot")}
    assert rolling_parts(table.gm.seat, parts) - opened == {Part(hidden), Part(keep, "^lies")}


def test_a_part_is_rolled_by_name_and_a_secret_one_stays_hidden(table, load_dice):
    source = note(table.gm, "T", f"{LISTS}\n\n> [!secret]\n> 1. a\n> 2. b\n> ^lies", "table")
    load_dice(2, 2)
    table.gm.post("roll_table", source, at="^beasts")
    assert (table.last.words["result"], table.last.audience) == ("seal", "table")
    table.gm.post("roll_table", source, at="^lies")
    assert (table.last.words["result"], table.last.audience) == ("b", "gm")
    assert table.player.post("roll_table", source, at="^lies").status_code == 422


def test_equal_tables_keep_their_own_names_and_ids(table):
    source = note(table.gm, "T", "## Day\n1. a\n2. b\n## Night\n1. a\n2. b\n\nOr\n1. a\n2. b", "table")
    roll(table.gm, source, place=1)
    assert table.last.words["task"] == "Night"
    ids = [each.partition('"')[0] for each in page(table.gm, source).split(' id="')[1:]]
    assert len(set(ids)) == 6


@pytest.mark.parametrize(("readers", "usual"), [("table", "table"), ("gm", "gm")])
def test_a_table_in_an_embed_is_rolled_from_its_own_note(table, load_dice, readers, usual):
    note(table.gm, "Lists", f"## Coast\n{LISTS}", readers)
    source = note(table.gm, "Host", "![[Lists#^weather]]", "table")
    assert [form.audience for form in forms(table.gm, source)] == [usual]
    load_dice(1)
    roll(table.gm, source, usual)
    assert table.last.words == {"task": "Coast", "result": "Sky: fog; Sea: calm"}


def test_only_a_passage_of_a_long_note_is_drawn_and_never_under_the_lock(table, load_dice, monkeypatch):
    rooms = [f"## Room {n}\n\n{'Dust. ' * 60}\n\n1. rat {n}[^1] [[#Room 3]]\n2. bat\n\n" for n in range(46)]
    source = note(table.gm, "Keep", "".join(rooms) + "[^1]: Large.", "table")
    drawn = []
    prose = finding.prose

    def watched(text, *others, **options):
        drawn.append((len(text), len(connection.savepoint_ids)))
        return prose(text, *others, **options)

    monkeypatch.setattr(finding, "prose", watched)
    load_dice(1, 2)
    roll(table.gm, source, part=rooms[44])
    assert table.last.words == {"task": "Room 44", "result": "rat 44 bat"}
    assert max(length for length, _ in drawn) < PASSAGE + 500
    assert {depth for _, depth in drawn} == {len(connection.savepoint_ids)}
