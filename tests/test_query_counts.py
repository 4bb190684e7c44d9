"""The hot paths make a fixed number of queries, however large the sheet, the party and the log."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from common.db import is_sqlite

ACTS = {
    "roll": lambda t, row: t.player.post("roll", row=f"{t.wren.key}:{row.key}", audience="table"),
    "edit": lambda t, row: t.player.post("edit_row", t.wren, row, field="value", value="2d6"),
    "table": lambda t, row: t.player.get("table"),
    "party": lambda t, row: t.gm.get("party"),
    "editor": lambda t, row: t.gm.get("editor", t.wren),
    "home": lambda t, row: t.player.client.get("/"),
}
# With the sign-in's two. A change on PostgreSQL also sends a notice.
QUERIES = {"roll": 13, "edit": 11, "table": 12, "party": 9, "editor": 10, "home": 8}


@pytest.mark.parametrize("name", ACTS)
@pytest.mark.parametrize("more", [0, 12])
def test_queries_are_few_and_fixed(table, load_dice, name, more):
    for number in range(more):
        table.player.post("add_row", table.wren, kind="ability", name=f"Skill {number}")
        table.player.roll(table.player.make("Extra: Might 3, Health 2/2"), "Might")
    table.player.roll(table.wren, "Might")
    row = table.wren.rows.get(name="Stealth")
    assert table.gm.client and table.player.client
    load_dice(6, 6)
    with CaptureQueriesContext(connection) as captured:
        assert ACTS[name](table, row).status_code < 300
    queries = [query["sql"] for query in captured if "SAVEPOINT" not in query["sql"]]
    assert len(queries) == QUERIES[name] + (1 if name in ("roll", "edit") and not is_sqlite() else 0)
