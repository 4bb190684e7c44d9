import pytest

from characters.files.document import as_document, from_document, parse_json
from common.errors import Refused

SMALL = {
    "format": "twofold.character/1",
    "name": "Wren Ashdown",
    "abilities": [{"name": "Stealth", "dice": "d8+d10"}],
    "attributes": [{"name": "Might", "score": "3+h B"}],
}
WHOLE = SMALL | {
    "concept": "Smuggler",
    "notes": "Owes Odo.\n\n- a boat",
    "trackers": [
        {"name": "Stress", "value": 0, "maximum": 0, "heading": "Mind"},
        {"name": "Debt", "value": -4},
    ],
    "items": [{"name": "Rope", "text": "50 ft", "heading": "Gear"}, {"name": "Rope"}],
}


@pytest.mark.parametrize("document", [SMALL, WHOLE])
def test_a_file_comes_back_equal(document):
    assert as_document(from_document(document)) == document


def test_only_names_are_required_and_notation_is_tidied():
    sheet = from_document({"name": "A", "abilities": [{"name": "B"}, {"name": "C", "dice": "D10/d6"}]})
    assert [line.value for line in sheet.lines] == ["d8+d8", "d6+d10"]


@pytest.mark.parametrize(
    ("data", "says"),
    [
        ([], "must be an object, not a list"),
        ({}, "“name” is missing"),
        ({"name": None}, "“name” must be text, not null"),
        ({"name": "A\0"}, "control character"),
        (SMALL | {"format": "twofold.character/2", "new": 1}, "twofold.character/2"),
        (SMALL | {"spells\ud800": []}, "“spells\\ud800” is unknown"),
        (SMALL | {"abilities": {}}, "“abilities” must be a list"),
        (SMALL | {"abilities": ["d8"]}, "In abilities[0]: It must be an object"),
        (SMALL | {"abilities": [{"name": "A", "score": "3"}]}, "In abilities[0]: The key “score”"),
        (SMALL | {"abilities": [{"name": "A"}, {"name": "B", "dice": "d4+d8"}]}, "In abilities[1]: An ab"),
        (SMALL | {"abilities": [{"name": "A", "dice": "\ud800"}]}, "is not an ability"),
        (SMALL | {"abilities": [{"name": "A"}, {"name": "a"}]}, "In abilities: This sheet already has"),
        (SMALL | {"trackers": [{"name": "A", "value": True}]}, "must be a whole number"),
        (SMALL | {"trackers": [{"name": "A", "value": 10**40}]}, "In trackers[0]: Type a whole number"),
        (SMALL | {"items": [{"name": "A"}] * 501}, "at most 500"),
    ],
)
def test_a_fault_is_refused_with_its_place(data, says):
    with pytest.raises(Refused) as refusal:
        from_document(data)
    assert says.encode() in refusal.value.message.encode()


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ('{"name": "A",\n}', "line [12], column"),
        ('{"name": "A", "name": "B"}', "twice"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
        pytest.param("9" * 5000, "too long", id="long"),
    ],
)
def test_bad_json_names_the_cause(text, says):
    with pytest.raises(Refused, match=says):
        parse_json(text)
