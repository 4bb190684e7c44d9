from rolls.api.rolls import Calls
from rolls.services.calls import call_for
from rolls.services.rolling import Attempt
from rolls.terms import Terms


def call(table, *characters, seen_by="table"):
    asked = {"characters": [each.key for each in characters], "kind": "ability", "rating": "Stealth"}
    return table.gm.do(call_for, **asked, terms=Terms(difficulty=3), attempt=Attempt("Slip by", seen_by))


def test_a_call_is_listed_until_each_character_has_answered_once(table, api, refused):
    player = api(table.player)
    made = call(table, table.wren, table.odo)
    [listed] = player.read(player.get("~/calls"), Calls)["calls"]
    assert listed.items() >= {"id": made.key, "task": "Slip by", "terms": ["difficulty 3"]}.items()
    assert [waiting["may_answer"] for waiting in listed["waiting"]] == [True, False]
    mine, theirs = (f"characters/{each['character']}/calls/{made.key}/answer" for each in listed["waiting"])

    entry = player.read(player.roll(mine, nonce="a" * 16))
    assert entry["roll"] == "d8+d10 vs 3"
    assert player.read(player.roll(mine, nonce="a" * 16)) == entry
    assert "already made" in refused(player.roll(mine), 409)
    assert refused(player.roll(theirs), 403)
    assert api(table.other).roll(theirs).json()["roll"] == "d8+d8 vs 3"
    assert player.get("~/calls").json() == {"calls": []}


def test_a_blind_call_reaches_only_whom_it_asks(table, api):
    player = api(table.player)
    made = call(table, table.wren, table.npc(), seen_by="blind")
    assert api(table.other).get("~/calls").json() == {"calls": []}
    [listed] = player.get("~/calls").json()["calls"]
    assert [waiting["character_name"] for waiting in listed["waiting"]] == ["Wren"]
    assert player.roll(f"{player.sheet(table.wren)}/calls/{made.key}/answer").json()["kind"] == "sealed"


def test_an_answer_carries_the_task_of_its_call(table, api):
    player = api(table.player)
    made = call(table, table.wren)
    answer = player.read(player.roll(f"characters/{table.wren.key}/calls/{made.key}/answer"))
    assert answer["task"] == "Slip by"
    assert "“Slip by”" in answer["sentence"]
    assert player.log(limit=1) == [answer]
    assert player.log(kind="call")[0]["facts"]["terms"] == ["difficulty 3"]
