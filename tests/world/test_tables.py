import pytest

from tests.rooms.exploring import note
from tests.world.rolling import forms, page, roll
from world.services import change_note
from world.tables.rolling import MAX_DEPTH, MAX_THROWS

RUMOURS = "### Overheard\n\n1. A light moved.\n2. A cask of **keys** & &lt;b>.\n3. Salt is dear."


def ranged(heading, *ranges):
    return f"| {heading} | What |\n|-|-|\n" + "".join(
        f"| {each} | line {n} |\n" for n, each in enumerate(ranges)
    )


def test_a_list_rolls_into_the_log_once(table, load_dice):
    source = note(table.gm, "Queue", RUMOURS, "table")
    load_dice(2)
    first, again = (roll(table.player, source, nonce="n" * 16) for _ in range(2))
    entry = table.last
    assert (entry.facts.roll, entry.facts.faces, entry.audience) == ("sum 1d3", [2], "table")
    assert entry.words == {"task": "Overheard", "result": "A cask of keys & <b>."}
    assert "keys &amp; &lt;b&gt;" in first.text
    assert '"line": "1"' in first["HX-Trigger"]
    assert again.text == first.text
    assert table.campaign.entries.filter(kind="roll").count() == 1
    assert "Roll d3" in page(table.player, source)
    assert "Roll" not in page(table.spectator, source)


@pytest.mark.parametrize(
    ("text", "shown", "result"),
    [
        (ranged("d20", "1-3", "4–18", "19+"), [20], "line 2"),
        (ranged("2d6", "6 or less", "7", "8—12"), [3, 4], "line 1"),
        (ranged("Roll (d%)", "01-95", "96-00"), [100], "line 1"),
        (ranged("d100", "00-49", "50-99"), [100], "line 0"),
        (ranged("1D4+1", "2, 4", "3, 5"), [4], "line 1"),
        ("## Weather d6\n" + ranged("Roll", "1-5", "6"), [6], "line 1"),
        ("| d2 | Who | Why |\n|-|-|-|\n| 1 | Pell | debt |\n| 2 | Vhey | |", [1], "Who: Pell; Why: debt"),
        ("5. five\n6. six", [2], "six"),
        ("1. A beast:\n   1. gull\n   2. seal\n2. Nothing", [1, 2], "A beast: seal"),
        ("1. 2d6+1 wreckers, not `d4`\n2. None", [1, 3, 4], "8 wreckers, not d4"),
    ],
)
def test_what_is_a_table_and_where_it_lands(table, load_dice, text, shown, result):
    source = note(table.gm, "T", text, "table")
    load_dice(*shown)
    roll(table.gm, source)
    assert table.last.words["result"] == result
    assert "table-problems" not in page(table.gm, source)


def test_other_lists_and_tables_do_not_roll(table):
    text = (
        "- a\n- b\n\n"
        + ranged("Year", "1", "2")
        + "\n"
        + ranged("d6", "Pell", "Vhey")
        + "\n```\n1. a\n2. b\n```"
    )
    assert forms(table.gm, note(table.gm, "T", text)) == []


def test_gaps_and_overlaps_are_pointed_out(table, load_dice):
    source = note(table.gm, "T", ranged("d10", "1-4", "4-5", "9", "12"))
    for problem in ("No line for 6–8 and 10.", "More than one line for 4;", "never lands on line 4."):
        assert problem in page(table.gm, source)
    load_dice(7)
    roll(table.gm, source)
    assert table.last.words["result"] == "(no line)"


def test_a_linked_table_rolls_unless_it_is_hidden_or_only_a_place(table, load_dice):
    note(table.gm, "Weather", "1. fog\n2. rain", "table", tags=["Tables"])
    note(table.gm, "Traitors", "1. Pell\n2. Vhey")
    note(table.gm, "Gull Point", "1. stair\n2. lamp", "table", tags=["Places"])
    source = note(table.gm, "Day", "1. [[Weather]], [[Traitors]], [[Gull Point]]\n2. calm", "table")
    for member, audience, result in (
        (table.player, "gm", "rain, Traitors, Gull Point"),
        (table.gm, "table", "rain, Traitors, Gull Point"),
        (table.gm, "gm", "rain, Pell, Gull Point"),
    ):
        load_dice(1, 2, 1)
        roll(member, source, audience)
        assert table.last.words["result"] == result


@pytest.mark.parametrize(("line", "throws"), [("[[Loop]]", MAX_DEPTH + 1), ("[[Loop]] d6 " * 30, MAX_THROWS)])
def test_a_table_that_names_itself_stops(table, line, throws):
    roll(table.gm, note(table.gm, "Loop", f"1. {line}\n2. {line}", "table"))
    rolls = table.campaign.entries.filter(kind="roll").order_by("seq")
    assert [entry.facts.inner for entry in rolls] == [True] * (throws - 1) + [False]


@pytest.mark.parametrize(
    ("line", "ending"),
    [("long " * 500, "…"), ("d6 " * MAX_THROWS + "\n   1. gull\n   2. seal", "(not rolled)")],
    ids=["too long", "too many throws"],
)
def test_a_result_shows_where_a_limit_stopped_it(table, load_dice, line, ending):
    load_dice(*[1] * MAX_THROWS)
    roll(table.gm, note(table.gm, "T", f"1. {line}\n2. Nothing"))
    assert table.last.words["result"].endswith(ending)


def test_a_secret_table_is_for_gms_by_default_and_keeps_its_name(table, load_dice):
    source = note(table.gm, "Queue", "> [!secret]\n> ### Lies\n> 1. a\n> 2. b", "table")
    assert '<option value="gm" selected>' in page(table.gm, source)
    assert "Roll" not in page(table.player, source)
    [form] = forms(table.gm, source)
    assert table.player.post("roll_table", source, **form.fields, audience="gm").status_code == 409
    load_dice(1, 1)
    roll(table.gm, source, "gm")
    assert (table.last.audience, table.last.words["task"]) == ("gm", "Lies")
    roll(table.gm, source, "table")
    assert table.last.words == {"task": "A table", "result": "a"}


def test_a_secret_inside_a_line_stays_out_of_the_result(table, load_dice):
    load_dice(1)
    roll(table.gm, note(table.gm, "T", "1. A light.\n   > [!secret]\n   > Pell did it.\n2. Salt.", "table"))
    assert table.last.words["result"] == "A light."


def test_a_blind_roll_tells_its_roller_nothing(table, load_dice):
    load_dice(3)
    reply = roll(table.player, note(table.gm, "Queue", RUMOURS, "table"), "blind")
    assert "Salt" not in reply.text
    assert '"line": ""' in reply["HX-Trigger"]


def test_a_table_that_was_hidden_since_or_a_lost_audience_is_refused(table):
    source = note(table.gm, "Queue", RUMOURS, "table")
    assert roll(table.gm, source, "").status_code == 422
    table.gm.do(change_note, key=source.key, audience="gm")
    assert roll(table.gm, source).status_code == 409
    assert not table.campaign.entries.filter(kind="roll").exists()


@pytest.mark.parametrize(
    ("shown", "answer"), [((8, 5), "Yes, and…"), ((5, 3), "Yes"), ((3, 4), "No"), ((1, 3), "No, and…")]
)
def test_the_oracle_answers_with_the_four_outcomes(table, load_dice, shown, answer):
    load_dice(*shown)
    table.player.post("say", text="/oracle Locked?")
    assert table.last.words == {"task": "Locked?", "result": answer}


@pytest.mark.parametrize("readers", ["table", "gm"])
def test_a_line_rolled_for_everyone_shows_no_hidden_title(table, readers):
    pell = note(table.gm, "Pell", tags=["Folk"])
    mill = note(table.gm, "Mill", "", "table")
    note(table.gm, "Plots", "1. Arson\n2. Arson")
    source = note(table.gm, "Rumours", "1. [[Pell]] at [[Mill]], [[Plots]]\n" * 2, readers)
    for each, title in ((pell, "The traitor"), (mill, "Ruin")):
        table.gm.do(change_note, key=each.key, title=title)
    roll(table.gm, source)
    assert table.last.words["result"] == f"Pell at Ruin, {'Arson' if readers == 'gm' else 'Plots'}"
    assert "Plots" not in [entry.words["task"] for entry in table.campaign.entries.filter(kind="roll")]
