import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext


def test_a_2dx_roll(table, api, load_dice):
    player = api(table.player)
    load_dice(8, 5)
    entry = player.read(player.roll(roll="D10/D8 vs 3", task="Climb"))
    expected = {
        "kind": "roll",
        "roll": "d8+d10 vs 3",
        "task": "Climb",
        "faces": [8, 5],
        "outcome": "critical",
    }
    assert entry.items() >= {**expected, "seq": table.last.seq, "at": table.last.at}.items()
    assert entry["sentence"].startswith("Pia rolled d8+d10 vs 3")
    assert "total" not in entry
    assert player.log(limit=1) == [entry]


def test_an_opposed_d2_roll_across_scales(table, api, load_dice):
    player = api(table.player)
    load_dice(coins=[0b111_01])
    entry = player.read(player.roll(roll="2 vs 0+h C"))
    assert entry.items() >= {"faces": [1, 0], "flipped": "2 B", "total": 3, "outcome": "lose"}.items()
    assert entry["opponent"] == {"faces": [1, 1, 1], "flipped": "3 B", "total": 6}


def test_plain_dice_have_a_total_and_no_outcome(table, api, load_dice):
    player = api(table.player)
    load_dice(17)
    assert player.read(player.roll(roll="sum d20+3")).items() >= {"total": 20, "outcome": None}.items()


def test_a_nonce_makes_one_roll(table, api, refused):
    player = api(table.player)
    nonce = "once and only once"
    first = player.read(player.roll(roll="50", nonce=nonce))
    assert player.read(player.roll(audience="table", nonce=nonce, roll="50")) == first
    assert "different request" in refused(player.roll(roll="51", nonce=nonce), 409)
    assert table.last.seq == first["seq"]


def test_a_blind_roll_is_sealed_also_on_a_retry(table, api):
    player = api(table.player)
    gm = api(table.gm)
    for _ in range(2):
        reply = player.read(player.roll(roll="3", audience="blind", nonce="b" * 16))
        assert reply == {"seq": table.last.seq, "at": table.last.at, "kind": "sealed"}
    assert gm.read(gm.roll(roll="3", audience="blind"))["kind"] == "roll"


def test_roles_hold(table, api, refused):
    player = api(table.player)
    assert refused(api(table.spectator).roll(roll="3"), 403) == "Spectators can only watch."
    assert "Only a GM" in refused(player.roll(roll="60 vs 6 C on C"), 403)
    assert "Odo’s player" in refused(player.roll(f"{player.sheet(table.odo)}/rolls", rating="Might"), 403)
    table.allow(archived=True)
    assert "archived" in refused(player.roll(roll="3"), 409)


@pytest.fixture
def wren(table, api):
    player = api(table.player)
    return lambda **body: player.roll(f"{player.sheet(table.wren)}/rolls", **body)


@pytest.mark.parametrize(
    ("body", "roll"),
    [
        ({"rating": "stealth"}, "d8+d10 vs 2"),
        ({"rating": "Stealth", "difficulty": 4, "large": 1.0}, "d8+d12 vs 4"),
        ({"rating": "Juggling", "difficulty": 1}, "d8+d8 vs 1"),
        ({"rating": "Might"}, "3+h B"),
        ({"rating": "Might", "target": 0}, "3+h B >= 0 B"),
        ({"rating": "Might", "against": "2 C", "pips": 2}, "4 B vs 2 C"),
    ],
)
def test_a_sheet_is_rolled_by_name(table, wren, body, roll):
    expected = {"roll": roll, "character": table.key + table.wren.key, "character_name": "Wren"}
    assert wren(**body).json().items() >= expected.items()


@pytest.mark.parametrize(
    ("body", "says"),
    [
        ({"rating": "Mihgt", "target": 5}, "target: Mihgt is not on the sheet"),
        ({"rating": "Mihgt", "kind": "attribute"}, "no attribute called Mihgt"),
        ({"rating": "Might", "difficulty": 3}, "difficulty: Might is an attribute"),
        ({"rating": "Might", "target": 5, "against": 3}, "not both"),
        ({"rating": "Might", "target": "4+h"}, "target: A target is a whole number"),
        ({"rating": "Might", "target": 10**400}, "the most is 80"),
        ({"rating": "Stealth", "difficulty": 0}, "difficulty: Input should be greater"),
        ({"rating": "Stealth", "difficulty": True}, "difficulty: Input should be a valid integer"),
        ({"rating": "\0"}, "control character"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_terms_that_could_be_misread_are_refused(wren, refused, body, says):
    assert says in refused(wren(**body), 422)


def test_a_d2_campaign_has_no_untrained_roll(table, wren, refused):
    table.allow(rules="d2")
    assert "no attribute called Juggling" in refused(wren(rating="Juggling"), 422)


def test_a_fumbled_task_needs_something_changed(wren, refused, load_dice):
    load_dice(1, 1, 6, 6)
    fumble = wren(rating="Stealth", task="Sneak in").json()
    assert refused(wren(rating="Stealth", task="Sneak in"), 409).startswith("changed: “Sneak in” was fumbled")
    again = wren(rating="Stealth", task="Sneak in", changed="Got help").json()
    assert (again["facts"]["after_fumble"], again["words"]) == (fumble["seq"], {"changed": "Got help"})


def test_real_dice_are_marked_and_need_the_gms_leave(table, wren, refused):
    assert "real dice" in refused(wren(rating="Stealth", faces="5 9"), 403)
    table.allow(real_dice=True)
    assert wren(rating="Stealth", faces="5 9").json().items() >= {"faces": [5, 9], "by_hand": True}.items()


def test_a_roll_makes_few_queries(table, api):
    table.player.type("3")  # It begins the session.
    player = api(table.player)
    with CaptureQueriesContext(connection) as made:
        player.read(player.roll(roll="2d8 vs 2"))
    queries = [
        query["sql"] for query in made if "SAVEPOINT" not in query["sql"] and "pg_notify" not in query["sql"]
    ]
    # Token, campaign, seat, nonce, limit, entry, head and receipt.
    assert len(queries) == 8, queries
