import pytest

from rolls.services.marks import NothingChanged, fumbles
from rolls.services.mistakes import strike_words


@pytest.fixture
def fumble(table, load_dice):
    def roll(**attempt):
        load_dice(1, 1, *[6] * 8)
        return table.player.roll(table.wren, "Stealth", **attempt)

    return roll


def tasks(table):
    return [mark.task for mark in fumbles(table.campaign)]


def test_retrying_the_same_task_asks_what_changed_and_logs_it(table, fumble):
    fumble(task="The Café door")
    assert "Fumbled: The Café door" in table.other.get("party").text
    with pytest.raises(NothingChanged):
        table.player.roll(table.wren, "Stealth", task="the cafe door")
    retry = table.player.roll(table.wren, "Stealth", task="the cafe door", changed="Got help")
    assert (retry.words["changed"], tasks(table)) == ("Got help", [])


def test_other_tasks_and_abilities_roll_freely(table, fumble):
    fumble(task="the door")
    table.player.roll(table.wren, "Stealth", task="the window")
    table.player.roll(table.wren, "Sailing", task="the door")
    assert tasks(table) == ["the door"]


def test_with_no_task_the_mark_lasts_until_the_next_roll(table, fumble):
    fumble()
    assert tasks(table) == [""]
    table.player.roll(table.wren, "Stealth")
    assert tasks(table) == []


@pytest.mark.parametrize("seen_by", ["gm", "blind"])
def test_a_hidden_roll_neither_makes_nor_clears_a_mark(table, fumble, seen_by):
    fumble(seen_by=seen_by)
    assert tasks(table) == []
    fumble()
    table.player.roll(table.wren, "Stealth", seen_by=seen_by)
    assert tasks(table) == [""]


def test_a_gm_clears_a_mark_or_turns_them_off(table, fumble):
    table.gm.post("clear_mark", table.wren, fumble(task="the door").seq)
    assert (tasks(table), table.last.kind) == ([], "sheet.unmark")
    table.allow(fumble_marks=False)
    fumble(task="the door")
    assert not table.wren.marks.exists()


def test_a_strike_reaches_the_marks_task(table, fumble):
    table.gm.do(strike_words, seq=fumble(task="something rude").seq)
    assert tasks(table) == [""]
