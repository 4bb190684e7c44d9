"""Which lines are read as opponents, clocks and rolls."""

import pytest
from bs4 import BeautifulSoup

from table.prep.hints import hints_for


def test_lines_that_describe_opponents_are_cards(table, prep):
    table.gm.post("edit_character", table.npc("Deckhand: Blades d8+d10"), field="shown", value="face")
    lines = [
        "Guard: Might 3, Wits 2",
        "- Archer: Bows 2d8",
        "Thug x2: Brawn 4",
        "Deckhand x3",
        "> [!info] Foes\n> Dr. Eel: Health 3/3",
        "||Spy: Stealth 2d10||",
    ]
    note = prep("\n\n".join(lines))
    assert len(note.controls("Bring in")) == len(lines)
    assert note.says().count("Hidden") == 1
    assert not note.controls("Read aloud")


def test_an_opponent_keeps_their_colour_when_brought_in(table, prep):
    table.gm.post("new_scene", title="Gull Point")
    note = prep("Marl Dunnock: Brawn 2d10")
    face = note.pane().select_one(".avatar.npc")
    note.press("Bring in")
    cast = BeautifulSoup(table.gm.get("table").text, "html.parser").select_one("#cast")
    assert cast.select_one(".avatar.npc")["class"] == face["class"]


def test_a_count_may_stand_in_brackets(prep):
    assert "Hound ×2" in prep("Hound (x2): Bite 2d8").says()


def test_a_linked_tables_result_lands_after_the_sentence(table, prep):
    table.gm.post("add_note", title="Rumours", text="1. Fog\n2. Rain", tags="Tables")
    landing = prep("Try [[Rumours]], twice.").pane().select_one(".landing")
    assert landing.previous_sibling == ", twice."


def test_prose_stays_as_it_is_and_gets_no_hint(table, prep):
    lines = [
        "Reward: Gold 50",
        "Prices: Ale 2, Bread 1",
        "Note: see page 12",
        "Trap: Damage 2d6",
        "Note: Roll 2d6",
        "Treasure: 2d6 gold",
        "The door is barred: it opens at 3",
        "Time: 10:30",
        "The inn - 3 rooms, 2 stairs",
        "Warning: if they fall, Health 1 is lost",
        "Torches x3",
        "`Wrecker x3: Blades 2d8`",
        "```\nWrecker x3: Blades 2d8\nStealth vs 2\n```",
        "It was us vs 3 of them.",
        "[[/r 2d6]]",
    ]
    text = "\n\n".join(lines)
    assert not prep(text).pane().select(".cue, [data-ask]")
    assert hints_for(table.gm.seat, text) == []


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Wrecker x3: Blades 2d7", "d7"),
        ("Guard: Stealth d8", "d8"),
        ("Wrecker x99: Blades 2d8", "from 1 to 30"),
        ("Clock: The roof catches", "number of segments"),
        ("Clock: The roof catches, 99", "from 2 to 24"),
        ("Haggle vs 2", "[[/r Haggle vs 2]]"),
        ("Stealth vs 9", "from 1 to 4"),
        ("Acolyte: Knives 2d7, Health 3/3", "d7"),
        ("Leech ×2 — Bite 2d6, Health 1/1", "colon"),
        ("Clock - The bell cracks, 8", "colon"),
        ("Notice (difficulty 3) hears it", "Notice vs 3"),
        ("Might target 5", "Might &gt;= 5"),
    ],
)
def test_a_line_that_comes_close_stays_as_text_and_the_editor_says_why(table, prep, line, why):
    assert prep(line).says().startswith(line)
    assert why in table.gm.post("prep_hints", text=line).text


@pytest.mark.parametrize(
    ("sentence", "filled"),
    [
        ("Then notice vs 3 spots the traitor.", {"rating": "Notice", "kind": "ability", "difficulty": "3"}),
        ("Check: **Notice** vs. 3.", {"rating": "Notice", "kind": "ability", "difficulty": "3"}),
        ("Might >= 5. A door gives.", {"rating": "Might", "kind": "attribute", "target": "5"}),
        ("Might >= 5 A lifts the crumb.", {"rating": "Might", "kind": "attribute", "target": "5 A"}),
        ("Notice vs 3 A door opens.", {"rating": "Notice", "kind": "ability", "difficulty": "3"}),
        (
            "[[/r Might vs 4 A # wrestle]]",
            {"rating": "Might", "kind": "attribute", "against": "4 A", "task": "wrestle"},
        ),
        ("Guns ≥ 8 C sinks it", {"rating": "Guns", "kind": "attribute", "target": "8 C"}),
        ("Might vs 4+h", {"rating": "Might", "kind": "attribute", "against": "4+h"}),
        (
            "He lies: [[/r Haggle vs 2 # the <toll>]]",
            {"rating": "Haggle", "kind": "ability", "difficulty": "2", "task": "the <toll>"},
        ),
    ],
)
def test_a_roll_in_a_sentence_fills_in_the_ask_card(prep, sentence, filled):
    [button] = prep(sentence).pane().select("[data-ask]")
    data = {name[5:]: value for name, value in button.attrs.items() if name.startswith("data-") and value}
    assert data == filled


def test_a_line_in_an_embedded_note_is_live(table, prep):
    table.gm.post("add_note", title="Wreckers", text="Wrecker x2: Blades 2d8", audience="gm")
    prep("## Quay\n\n![[Wreckers]]").press("Start this scene: Quay")
    assert table.campaign.characters.filter(extra=True, hidden=False).count() == 2


def test_text_stays_text(prep):
    pane = prep("&lt;img src=x&gt; Stealth vs 2 &lt;b&gt;\n\nA &lt;i&gt; x2: Blades 2d8").pane()
    assert not pane.select(".prose :is(img, i)")
    assert "<img src=x>" in pane.text
