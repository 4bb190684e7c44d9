"""The hot paths make a fixed number of queries, however large the sheet, the party and the log."""

from functools import partial

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.db import is_sqlite
from story.feed.markup import items

ACTS = {
    "roll": lambda t, row: t.player.post("roll", row=f"{t.wren.key}:{row.key}", audience="table"),
    "edit": lambda t, row: t.player.post("edit_row", t.wren, row, field="value", value="2d6"),
    "table": lambda t, row: t.player.get("table"),
    "party": lambda t, row: t.gm.get("party"),
    "editor": lambda t, row: t.gm.get("editor", t.wren),
    "home": lambda t, row: t.player.client.get("/"),
}
# With the sign-in's two. A change on PostgreSQL also sends a notice.
QUERIES = {"roll": 14, "edit": 12, "table": 15, "party": 9, "editor": 10, "home": 8}


@pytest.mark.parametrize("name", ACTS)
@pytest.mark.parametrize("more", [0, 12])
def test_queries_are_few_and_fixed(table, load_dice, name, more):
    for number in range(more):
        table.player.post("add_row", table.wren, kind="ability", name=f"Skill {number}")
        table.player.roll(table.player.make("Extra: Might 3, Health 2/2"), "Might")
    for _ in range(2):  # Nobody looks for stars on the log's last entry.
        table.player.roll(table.wren, "Might")
    row = table.wren.rows.get(name="Stealth")
    assert table.gm.client
    assert table.player.client
    load_dice(6, 6)
    with CaptureQueriesContext(connection) as captured:
        assert ACTS[name](table, row).status_code < 300
    queries = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
    assert len(queries) == QUERIES[name] + (1 if name in ("roll", "edit") and not is_sqlite() else 0)


def count(act):
    with CaptureQueriesContext(connection) as captured:
        act()
    return sum("SAVEPOINT" not in each["sql"] and "pg_notify" not in each["sql"] for each in captured)


def test_a_replys_parts_do_not_read_the_seat_again(table):
    url = table.player.url("adjust_tracker", table.wren, table.wren.rows.get(name="Health"))
    tap = partial(table.player.client.post, url, {"by": -1})
    # The tracker, and whose it is.
    assert count(partial(tap, headers={"X-Follows": "tracker"})) == count(tap) + 2


def test_the_newest_post_is_drawn_without_looking_for_edits(table):
    table.player.post("say", text="Hello", character="", to="table", audience="table")
    post = table.last
    seat = table.other.seat
    assert seat.campaign.seq == post.seq
    assert count(lambda: items([post], {}, seat)) == 1  # Whether its writer is a GM.


def test_a_roll_does_not_read_the_fumbles_of_other_abilities(table, load_dice):
    table.player.post("add_row", table.wren, kind="ability", name="Riding")
    row = table.wren.rows.get(name="Riding")
    roll = partial(ACTS["roll"], table, row)
    table.player.type("3")  # It begins the session.
    load_dice(6, 6, 1, 1, 6, 6)
    unmarked = count(roll)
    table.player.roll(table.wren, "Stealth")
    assert table.wren.marks.count() == 1
    assert count(roll) == unmarked
