import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.effects import with_pips, with_steps
from rules.notation import parse_ability, parse_score
from rules.scores import MAX_RANK, SCALES, Score
from rules.twodx import ABILITIES

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)
scores = st.builds(Score, st.integers(0, MAX_RANK), st.integers(0, 2), st.sampled_from(SCALES))


@pytest.mark.parametrize(
    ("before", "steps", "after"),
    [("d8+d10", 1, "2d10"), ("d6+d12", 2, "d10+d12"), ("d6+d12", -2, "d6+d8"), ("2d8", -1, "d6+d8")],
)
def test_steps_raise_the_smaller_die_and_lower_the_larger(before, steps, after):
    assert with_steps(parse_ability(before), steps) == parse_ability(after)


@seeded
@given(st.sampled_from(ABILITIES), st.integers(-500, 500) | st.integers(-7, 7))
def test_steps_go_one_at_a_time_and_stop_at_the_ends(ability, steps):
    dice = list(ability.dice)
    for _ in range(abs(steps)):
        dice = sorted([min(dice[0] + 2, 12), dice[1]] if steps > 0 else [dice[0], max(dice[1] - 2, 6)])
    assert list(with_steps(ability, steps).dice) == dice


@pytest.mark.parametrize(
    ("before", "pips", "after"), [("3", 1, "3+h"), ("3+1", 1, "4"), ("3 C", -1, "2+1 C"), ("0+h", -5, "0")]
)
def test_pips_carry_into_ranks(before, pips, after):
    assert with_pips(parse_score(before), pips) == parse_score(after)


@seeded
@given(scores, st.integers(-7000, 7000))
def test_pips_keep_the_scale_and_stop_at_the_ends(score, pips):
    after = with_pips(score, pips).playable()
    assert (after.scale, after.steps) == (score.scale, min(max(score.steps + pips, 0), 3 * MAX_RANK + 2))
