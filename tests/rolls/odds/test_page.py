import re

import pytest
from django.urls import resolve, reverse

from common.view_options import options_of
from rolls.odds import abilities, scores
from rules.notation import parse_roll, parse_score


@pytest.fixture
def odds(client, db):  # Every so many requests, their count is stored.
    def read(**query):
        reply = client.get(reverse("odds"), query)
        assert reply.status_code == 200
        return reply.text

    return read


def words(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_anyone_can_read_the_whole_2dx_table(odds):
    assert odds().count("<span>Fumble</span>") == 40
    assert "50% Critical 17% Success 33% Failure 31% Fumble 19%" in words(odds())
    assert "1/2 Critical 11/64 Success 21/64 Failure 5/16 Fumble 3/16" in words(odds(show="fraction"))


def test_the_smaller_die_is_better_except_for_criticals_on_easy_tasks():
    advice = {str(choice.ability): list(choice.advice.values()) for choice in abilities.choices()}
    assert advice == {
        "d6+d8": [*["raise the d6"] * 2, "raise the d8 at difficulty 1, 2 and 3, but the d6 at difficulty 4"],
        "d6+d10": [
            *["raise the d6"] * 2,
            "raise the d10 at difficulty 1, but the d6 at difficulty 2, 3 and 4",
        ],
        "d8+d10": ["raise the d8"] * 3,
    }


@pytest.mark.parametrize(
    ("score", "mode", "against", "shown"),
    [
        ("2", "against", "3", "Win 1/32 Tie 5/32 Loss 13/16"),
        ("3+h", "target", "5", "69% to succeed"),
        ("3", "none", "ignored", "Totals 3 to 6"),
        ("0", "against", "0", "Tie 100%"),
        ("6 C", "against", "60 B", "flipped as 60 B and 60 B"),
        ("2000", "against", "2000", "49% to win"),
        ("2000+1 Z", "against", "2000 A", "100% to win"),
        ("1 A", "target", "1000000000 Z", "0% to succeed"),
    ],
)
def test_any_score_meets_any_opposition(odds, score, mode, against, shown):
    assert shown in words(odds(score=score, mode=mode, against=against))


@pytest.mark.parametrize("score", ["3+h", "25", "61+1", "2000"])
def test_a_drawing_leaves_out_under_a_ten_thousandth(score):
    (spread,) = scores.spreads(parse_roll(score))
    assert 0.9999 < sum(total.chance for total in spread.totals) <= 1
    assert len(spread.totals) < 200


def test_grouping_coins_helps_the_weaker_side():
    found = scores.groupings(parse_roll("60 vs 70"))
    assert [str(test.flipped[0]) for test, _ in found] == ["60 B", "6 C"]
    assert found[0][1].odds["win"] < 0.01 < 0.1 < found[1][1].odds["win"]


@pytest.mark.parametrize(
    ("score", "scale", "converted", "dropped"),
    [
        ("6 C", "A", "600 A", ""),
        ("6 C", "D", "0+1 D", ""),
        ("9 C", "D", "0+1 D", "3 C"),
        ("47+h", "C", "4+1 C", "1+h B"),
    ],
)
def test_converting_says_what_was_dropped(odds, score, scale, converted, dropped):
    said = f"{dropped} is dropped" if dropped else "Nothing is dropped"
    assert f"{parse_score(score)} is {converted} {said}" in words(odds(convert=score, to=scale))


@pytest.mark.parametrize(
    ("field", "typed", "cause"),
    [
        ("score", "3h", "first pip is 3+h"),
        ("score", "2001", "Ranks stop at 2,000"),
        ("score", "9" * 5000, "the most is 200"),
        ("against", "", "Type something"),
        ("against", "<i>", "“&lt;i&gt;” is not a score"),
        ("convert", "\x01", "control character"),
        ("to", "AA", "one letter"),
        ("mode", "sideways", "none, target, against"),
        ("show", "words", "percent, fraction"),
    ],
    ids=lambda value: value[:12].strip("\x01"),
)
def test_a_bad_value_is_explained_beside_its_field(odds, field, typed, cause):
    page = odds(**{field: typed})
    assert cause in re.search(f'id="{field}-error".*?</div>', page, re.DOTALL)[0]
    assert page.count('class="error"') == 1


def test_odds_queue_for_one_thread_apart_from_rolls():
    assert options_of(resolve(reverse("odds")).func).pool.threads == 1
