import json
from fractions import Fraction
from pathlib import Path

import pytest

from rules.errors import RulesError
from rules.notation import parse_ability, parse_roll, parse_score
from rules.odds import percent
from rules.real_dice import parse_faces
from rules.results import judge
from rules.twodx import outcome_of

CASES = json.loads(Path(__file__).with_name("cases.json").read_text())


@pytest.mark.parametrize(("typed", "tidied"), CASES["tidied_rolls"].items())
def test_tidies(typed, tidied):
    assert str(parse_roll(typed)) == tidied


@pytest.mark.parametrize("typed", CASES["refused_rolls"])
def test_refuses(typed):
    with pytest.raises(RulesError):
        parse_roll(typed)


@pytest.mark.parametrize("case", CASES["outcomes"])
def test_outcomes(case):
    assert outcome_of(case["faces"], case["difficulty"]) == case["outcome"]


@pytest.mark.parametrize("case", CASES["conversions"])
def test_conversions(case):
    assert str(parse_score(case["from"]).on(case["to"][-1])) == case["to"]


@pytest.mark.parametrize(("roll", "odds"), CASES["odds"].items())
def test_odds(roll, odds):
    assert {outcome: str(share) for outcome, share in parse_roll(roll).odds().items()} == odds


@pytest.mark.parametrize(
    ("typed", "fix"),
    [
        ("3h", "3+h"),
        ("3 h", "3 H"),
        ("3 1", "%2B"),
        ("3 h C", "3+h"),
        ("2d", "2 D"),
        ("3+2", "+h and +1"),
        ("d4+d8 vs 1", "not d4"),
        ("1d20", "sum 1d20"),
        ("2d8", "difficulty"),
        ("3 >= 4+h", "no pip"),
        ("201 C on B", "higher scale"),
        ("sum 101d6", "100"),
        ("sum " + "+".join(["d6"] * 50), "sum 50d6"),
        ("sum d1001", "1,000"),
        ("1" * 201, "200 characters"),
    ],
)
def test_a_refusal_names_the_fix(typed, fix):
    with pytest.raises(RulesError) as refusal:
        parse_roll(typed)
    assert fix in str(refusal.value)


@pytest.mark.parametrize("typed", ["d8+d10", "1d8 + 1d10", "D10/D8", "d8, d10", "d8 d10"])
def test_ways_to_write_an_ability(typed):
    assert str(parse_ability(typed)) == "d8+d10"


@pytest.mark.parametrize(
    ("score", "macro"),
    [("3", "3d2"), ("3+h", "1d2-1+3d2"), ("3+1", "1+3d2"), ("0", "0"), ("0+h", "1d2-1"), ("0+1", "1")],
)
def test_macros(score, macro):
    assert parse_score(score).macro == macro


def test_the_third_pip_carries():
    assert [str(parse_score("3 C").step(by)) for by in (-1, 1, 2, 3)] == ["2+1 C", "3+h C", "3+1 C", "4 C"]


def test_converting_stops_within_the_limit_and_names_the_scale():
    result = judge(parse_roll("0+h Z vs 1 A"), [0] * 301)
    assert (result["flipped"], result["total"], result["outcome"]) == ("300 W", 300, "win")


def test_a_chosen_scale_groups_both_sides_coins():
    assert [str(score) for score in parse_roll("6 C vs 70 B on C").flipped] == ["6 C", "7 C"]


def test_says_when_converting_drops_something():
    assert parse_score("10+h C").loses_on("D")
    assert not parse_score("6 C").loses_on("D")


@pytest.mark.parametrize(
    ("share", "shown"),
    [
        ("0", "0%"),
        ("1", "100%"),
        ("3/8", "38%"),
        ("1/1001", "<0.1%"),
        ("1/250", "0.4%"),
        ("249/250", "99.6%"),
        ("1000/1001", ">99.9%"),
    ],
)
def test_percentages(share, shown):
    assert percent(Fraction(share)) == shown


@pytest.mark.parametrize(
    ("roll", "typed", "faces"),
    [
        ("d8+d10 vs 2", "4, 9", [4, 9]),
        ("3", "HTh", [1, 0, 1]),
        ("3", "6 3 20", [1, 0, 1]),
        ("3", "2 heads", [1, 1, 0]),
        ("1 vs 2", "T vs 1 head", [0, 1, 0]),
    ],
)
def test_real_dice(roll, typed, faces):
    assert parse_faces(typed, parse_roll(roll)) == faces


@pytest.mark.parametrize(
    ("roll", "typed"),
    [
        ("d8+d10 vs 2", "9 4"),
        ("d8+d10 vs 2", "4"),
        ("3", "2"),
        ("3", "1 0 1"),
        ("3", "4 heads"),
        ("1 vs 1", "H"),
    ],
)
def test_real_dice_that_cannot_be(roll, typed):
    with pytest.raises(RulesError):
        judge(parse_roll(roll), parse_faces(typed, parse_roll(roll)))
