import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rules.errors import RulesError
from rules.notation import parse_roll
from rules.typed import parse_typed

CASES = json.loads(Path(__file__).with_name("cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("typed", "stored", "task"),
    [
        *((typed, stored, "") for typed, stored in CASES["tidied_rolls"].items()),
        ("1d20+4", "sum 1d20+4", ""),
        ("d20", "sum 1d20", ""),
        ("3d6", "sum 3d6", ""),
        ("2d6+1", "sum 2d6+1", ""),
        ("2d20", "sum 2d20", ""),
        ("D20+5+D6", "sum 1d20+1d6+5", ""),
        ("d%", "sum 1d100", ""),
        ("/r 1d20", "sum 1d20", ""),
        ("/roll sum 2d6 loot", "sum 2d6", "loot"),
        ("２ｄ８ vs ２", "d8+d8 vs 2", ""),
        ("２ｄ８　ｖｓ　２　＃ＧＯ！", "d8+d8 vs 2", "ＧＯ！"),
        ("3d2", "3 B", ""),
        ("1d20+4 perception", "sum 1d20+4", "perception"),
        ("2d8 vs 2 # sneak", "d8+d8 vs 2", "sneak"),
        ("2d8 vs 2 a quick look", "d8+d8 vs 2", "a quick look"),
        ("3+h I'm going in", "3+h B", "I'm going in"),
        ("6 C vs 70 B on C hold the line", "6 C vs 70 B on C", "hold the line"),
        ("3 on the wall", "3 B", "on the wall"),
        ("d20 summon help", "sum 1d20", "summon help"),
        ("d20 隠", "sum 1d20", "隠"),
    ],
)
def test_a_roll_is_read_as_people_type_it(typed, stored, task):
    roll, words = parse_typed(typed)
    assert (str(roll), words) == (stored, task)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("2d20kh1", "Keeping or dropping"),
        ("4d6 dl1", "Keeping or dropping"),
        ("1d20 adv", "Keeping or dropping"),
        ("4dF", "Fate dice"),
        ("3d6!", "Exploding"),
        ("2d6r1", "Rerolling"),
        ("2d6*10", "Multiplying"),
        ("2d6", "sum 2d6"),
        ("2d8 sneak", "difficulty"),
        ("3h jump", "misread"),
        ("3 a big jump", "Put # before"),
        ("3 vs goblin", "Type something"),
        ("3 against 2", "not a score"),
        ("3²", "not a score"),
        ("perception", "not a roll"),
        ("101d6", "100"),
    ],
)
def test_what_could_be_misread_or_is_not_supported_is_refused_by_name(typed, cause):
    with pytest.raises(RulesError, match=cause):
        parse_typed(typed)


@given(st.text("0123468dDh%+- #/rvsonCa２", max_size=14) | st.text())
def test_any_text_is_refused_or_gives_a_roll_that_reads_back(typed):
    roll = None
    with suppress(RulesError):
        roll = parse_typed(typed).roll
    assert roll is None or parse_roll(str(roll)) == roll


def test_whatever_plain_notation_reads_is_read_the_same_with_spaces_between_parts():
    for typed in ("3 vs2", "3 VS. 2", "6 C onC", "SUM3d6", "d 8 d 8 vs 1", "3 + h c >= 5 a"):
        assert parse_typed(typed) == (parse_roll(typed), "")
