"""Secrets that are revealed."""

from story.revealing import reveal
from tests.rooms import Route
from world import services
from world.reveals.keys import keyed_secrets

ROUTES = {"reveal_secret": Route("gm", {"secret": "0" * 12, "to": "table", "knows": "on"}, refusal=409)}


def reveal_first(table, note, to):
    table.gm.do(reveal, note=note.key, secret=keyed_secrets(note.text)[0].key, to=[to])


def furnish(world):
    table = world.table
    world.ledger = table.gm.do(services.add_note, title="Ledger", body="Oil. ||Short.||", audience="table")
    reveal_first(table, world.ledger, "table")


def plant(world, marker):
    table = world.table
    note = table.gm.do(
        services.change_note, key=world.ledger.key, body=f"%%{marker}%%\n\n{world.ledger.text}"
    )
    reveal_first(table, note, table.player.seat.key)


def reads(world):
    return [world.url("note", note=world.ledger.key), f"/api/notes/{world.ledger.key}"]
