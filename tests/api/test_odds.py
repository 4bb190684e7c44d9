import json
from pathlib import Path

import pytest

CASES = json.loads((Path(__file__).parent.parent / "rules" / "cases.json").read_text())
pytestmark = pytest.mark.django_db


def test_every_worked_case_is_answered_without_a_token(client):
    for roll, odds in CASES["odds"].items():
        assert client.get("/api/odds", {"roll": roll}).json() == {"odds": odds}


@pytest.mark.parametrize("roll", ["3+h", "sum 3d6", "1d20"])
def test_a_roll_with_only_a_total_has_no_outcomes(client, roll):
    assert client.get("/api/odds", {"roll": roll}).json() == {"odds": {}}


def test_bad_notation_is_refused_with_its_cause(client, refused):
    for roll in [*set(CASES["refused_rolls"]) - {"1d20"}, "\a", "9" * 5000]:
        assert refused(client.get("/api/odds", {"roll": roll}), 422).startswith("roll: ")
    assert "%2B" in refused(client.get("/api/odds?roll=3+h"), 422)
    assert refused(client.get("/api/odds"), 422) == "roll: This is required."
