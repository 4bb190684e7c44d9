"""Rolling a table and asking the oracle, from the box."""

import pytest

from tests.rooms.exploring import note

QUAY = "## Rumours\n\n1. A light moved.\n2. Salt is dear.\n\n> [!secret]\n> ## Plots\n> 1. Arson\n> 2. Theft"


@pytest.fixture
def quay(table):
    return note(table.gm, "The Quay", QUAY, "table")


def reading(member, text, **sent):
    return " ".join(member.post("read_box", text=text, **sent).text.split())


def suggested(member, typed):
    return [each["title"] for each in member.get("suggest_commands", q=typed).json()["found"]]


@pytest.mark.parametrize("name", ["rumours", "the quay", "The Quay#Rumours", "[[The Quay]]"])
def test_a_table_is_rolled_by_its_heading_or_its_note(table, quay, load_dice, name):
    assert "Rolls d2 on <b>Rumours</b>, in The Quay" in reading(table.player, f"/table {name}")
    load_dice(2)
    table.player.post("say", text=f"/table {name}")
    assert table.last.words == {"task": "Rumours", "result": "Salt is dear."}
    assert table.last.audience == "table"


@pytest.mark.parametrize("name", ["Plots", "Traps"])
def test_a_hidden_table_is_missing_for_a_player_and_rolled_hidden_for_a_gm(table, name):
    def to_a_player():
        refusal = table.player.post("say", text=f"/table {name}")
        return refusal.status_code, refusal.json(), suggested(table.player, f"table {name[:2]}")

    missing = to_a_player()
    note(table.gm, "The Quay", QUAY, "table")
    note(table.gm, "Traps", "1. Pit\n2. Net")
    assert to_a_player() == missing
    assert "GMs only" in reading(table.gm, f"/table {name}")
    table.gm.post("say", text=f"/table {name}")
    assert (table.last.words["task"], table.last.audience) == (name, "gm")


@pytest.mark.parametrize(
    ("typed", "roll", "question"),
    [
        ("Is it locked?", "d8+d8 vs 2", "Is it locked?"),
        ("Very unlikely: a ghost?", "d6+d10 vs 4", "a ghost?"),
        ("likely is it dark", "d10+d12 vs 2", "is it dark"),
        ("Even at night?", "d8+d8 vs 2", "Even at night?"),
    ],
)
def test_the_oracle_takes_a_likelihood_before_its_question(table, typed, roll, question):
    assert "Asks <b>the oracle</b>" in reading(table.player, f"/oracle {typed}")
    table.player.post("say", text=f"/oracle {typed}")
    assert (table.last.facts.roll, table.last.words["task"]) == (roll, question)


def test_it_goes_to_whom_the_box_is_set(table):
    table.player.post("say", text="/oracle Is he lying?", to="gm")
    assert table.last.audience == table.player.seat.key
    table.gm.post("say", text="/oracle Do I run?", character=table.npc().key)
    assert table.last.audience == "gm"
    assert table.gm.post("say", text="/oracle Eh?", to=table.player.seat.key).json()["field"] == "text"
    assert table.gm.post("say", text="/oracle Eh?", shown="secret").status_code == 409


def test_what_was_a_post_or_a_roll_still_is(table, quay):
    for text in ("Rumours", "Is it locked?", "[[The Quay]]", "table Rumours", "\\/oracle Is it?"):
        table.player.post("say", text=text, character=table.wren.key)
        assert table.last.kind == "post"
    table.player.post("say", text="/r Rumours", character=table.wren.key, audience="table")
    assert table.last.facts.rating == "Rumours"


@pytest.mark.parametrize("text", ["/table", "/table Nothing", "/w /oracle Is it?", "/oracle " + "x" * 201])
def test_a_slip_is_refused_and_never_posted(table, text):
    assert table.player.post("say", text=text).json()["field"] == "text"


def test_commands_tables_and_likelihoods_are_suggested_until_the_line_is_whole(table, quay):
    assert suggested(table.player, "o") == ["/oracle ", "/ooc "]
    assert suggested(table.player, "oracle very") == ["/oracle very likely: ", "/oracle very unlikely: "]
    assert suggested(table.player, "oracle Is it") == []
    assert suggested(table.player, "table ") == ["/table Rumours"]
    assert suggested(table.gm, "table qu") == ["/table Rumours", "/table Plots"]
    assert suggested(table.player, "table rumours") == []
    note(table.gm, "The Inn", "## Rumours\n\n1. Ale\n2. Eels", "table")
    assert suggested(table.player, "table rum") == ["/table The Inn#Rumours", "/table The Quay#Rumours"]
