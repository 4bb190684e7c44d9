import pytest

from characters.files.reading import understand
from characters.sheets import Line

STEALTH, MIGHT = Line("ability", "Stealth", "d8+d10"), Line("attribute", "Might", "3+h B")


def read(text, answers=None):
    preview = understand(text.encode(), answers=answers)
    assert preview.problems == []
    return preview.sheets


@pytest.mark.parametrize(
    "text",
    [
        "Wren: Stealth d8+d10, Might 3+h",
        "Wren: Stealth d8+d10\nMight: 3+h",
        "Wren\nStealth d8+d10\nMight 3+h",
        "Wren:\n  Stealth: d8, d10\n  Might: 3+h",
        "Name: Wren\n\nSkills: Stealth d8+d10\nStats: Might 3+h",
        "# Wren\n\n## Abilities\n- **Stealth**: d8+d10\n\n## Attributes\n1. Might (3+h)",
        "Wren\n====\nABILITIES\n• Stealth ..... D10/D8\n\nATTRIBUTES\nMight\t3+h",
        "Wren\r\n\r\nStealth d8+d10\r\n\r\nMight 3+h\r\n",
        "| Name | Stealth | Might |\n|---|---|---|\n| Wren | d8+d10 | 3+h |",
    ],
)
def test_one_sheet_however_it_is_written(text):
    assert [(sheet.name, sheet.concept, sheet.lines) for sheet in read(text)] == [
        ("Wren", "", (STEALTH, MIGHT))
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Wren: Stealth d8+d10\nOdo: Might 3+h",
        "Wren\nStealth d8+d10\n\nOdo\nMight 3+h",
        "Wren\nStealth d8+d10\n\nOdo: Might 3+h",
        "Name: Wren\nStealth d8+d10\nName: Odo\nMight 3+h",
        "Wren\nStealth d8+d10\nNotes: Tall.\n\nOdo\nMight 3+h",
        "Wren\nStealth d8+d10\n\n---\nOdo\nMight 3+h",
        "Wren\nStealth d8+d10\n---\nOdo\nMight 3+h",
        "## Wren\nStealth d8+d10\n## Odo\nMight 3+h",
    ],
)
def test_where_the_next_character_starts(text):
    assert [(sheet.name, sheet.lines) for sheet in read(text)] == [("Wren", (STEALTH,)), ("Odo", (MIGHT,))]


def test_every_part_of_a_sheet():
    text = (
        "Wren\nSmuggler\nPlayer: Pia\nCombat:\nBlades 2d8\nSea: Sailing 2d6\n"
        "Trackers\nLuck 3\nGear\n- Sword: 2d6\nNotes:\nOwes 3 debts\n\n- to Odo"
    )
    [wren] = read(text)
    assert (wren.concept, wren.notes) == ("Smuggler", "Player: Pia\n\nOwes 3 debts\n\n- to Odo")
    assert wren.lines == (
        Line("ability", "Blades", "d8+d8", "Combat"),
        Line("ability", "Sailing", "d6+d6", "Sea"),
        Line("tracker", "Luck", "3"),
        Line("item", "Sword", "2d6", "Gear"),
    )
    assert understand(text.encode()).remarks == ["Line 3 goes in the notes: “Player: Pia”."]


def test_a_bare_number_is_asked_about():
    [question] = understand(b"Wren: Luck 3").questions.values()
    assert (question.label, question.answer) == ("Luck", "attribute")
    assert read("Wren: Luck 3", {question.key: "tracker"})[0].lines == (Line("tracker", "Luck", "3"),)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("Wren\n\nStealth d4+d8", "Line 3, “Stealth d4+d8”"),
        ("Wren: Stealth d4+d8", "not d4"),
        ("Wren: Might 3, Wits", "In “Wits”: It needs a value"),
        ("Wren: Might 3h", "could be misread"),
        ("Wren\nMight 3h", "could be misread"),
        ("Wren\nMight 3 Wits 4", "Put a comma"),
        ("Wren\nStealth 2d8\nSailing\nMight 3", "Line 3, “Sailing”: Give a row its value"),
        ("Stealth d8+d10\nMight 3", "Start with the character’s name"),
        ("Wren\nMight 3\nmight 4", "already has the attribute"),
        ("Wren\nMight 3\nGM note: a traitor", "looks private"),
        ("Wren\t2d8\t3\nOdo\t2d6\t2", "a cell that says Name"),
    ],
)
def test_a_problem_names_its_line(text, says):
    assert says in understand(text.encode()).problems[0]
