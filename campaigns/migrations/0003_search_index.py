"""The index that `campaigns.log.search` reads, which explains its terms. The database keeps it by itself."""

from itertools import combinations
from typing import Any

from django.db import migrations

BATCH = 256
# Longer text is indexed at once, so that no batch is slow.
LONG = 400
PIECE = 250
FACETS = ("seat", "kind", "character", "rating", "outcome")
PAIRS = list(combinations(sorted(FACETS), 2))
INDEXED = ("campaign_id", "seq", "audience", *FACETS, "search")


def labels(row: str, window: int, hexed: str) -> list[str]:
    """The terms that are not from the words."""

    def value(column: str) -> str:
        return hexed.format(f'{row}"{column}"')

    scope = f"'zzzzw' || {row}campaign_id || 'x' || ({row}seq / {window})"
    return [
        scope,
        f"{scope} || 'x' || {value('audience')}",
        *(f"'zzzz{column[0]}' || {value(column)}" for column in FACETS),
        *(f"'zzzz{one[0]}' || {value(one)} || '{other[0]}z' || {value(other)}" for one, other in PAIRS),
    ]


def sqlite() -> list[str]:
    def counting(last: str) -> str:
        """A table whose `key` runs from 0 to `last`."""
        return f"json_each('[' || replace(hex(zeroblob({last})), '00', '0,') || '0]')"

    def terms(row: str) -> str:
        text = f"CAST({row}.search AS BLOB)"
        # In pieces, because each substr copies its whole argument. LIMIT keeps the subquery from being inlined.
        pieces = f"SELECT substr({text}, key * {PIECE} + 1, {PIECE + 2}) AS piece FROM {counting(f'length({text}) / {PIECE}')} LIMIT -1"
        runs = f"SELECT group_concat(hex(substr(piece, key + 1, 3)), ' ') FROM {counting('length(piece)')}"
        words = f"coalesce((SELECT group_concat(({runs}), ' ') FROM ({pieces})), '')"
        return " || ' ' || ".join([*labels(f"{row}.", 131072, "hex({})"), words])

    def place(row: str) -> str:
        return f"({row}.campaign_id << 32) + {row}.seq"

    def long(row: str) -> str:
        return f"length(CAST({row}.search AS BLOB)) > {LONG}"

    def held(row: str) -> str:
        return f"EXISTS (SELECT 1 FROM campaigns_search_docsize WHERE id = {place(row)})"

    def add(row: str) -> str:
        return f"INSERT INTO campaigns_search(rowid, terms) SELECT {place(row)}, {terms(row)}"

    def add_all(which: str) -> str:
        return f"{add('e')} FROM campaigns_entry e WHERE {which} ORDER BY e.campaign_id, e.seq"

    remove = f"INSERT INTO campaigns_search(campaigns_search, rowid, terms) SELECT 'delete', {place('OLD')}, {terms('OLD')}"
    count = "UPDATE campaigns_search_erased SET entries = entries + 1"
    batch = f"e.campaign_id = NEW.campaign_id AND e.seq BETWEEN NEW.seq - {BATCH - 1} AND NEW.seq AND NOT {held('e')}"
    batched = f"(SELECT max(seq) FROM campaigns_entry WHERE campaign_id = e.campaign_id) / {BATCH} * {BATCH}"
    triggers = {
        "batch": ("INSERT", f"NEW.seq % {BATCH} = 0", add_all(batch)),
        "long": ("INSERT", f"NEW.seq % {BATCH} <> 0 AND {long('NEW')}", add("NEW")),
        "amend": (
            "UPDATE OF audience, search",
            held("OLD"),
            f"{remove}; {add('NEW')}; {count} WHERE NEW.search <> OLD.search",
        ),
        "delete": ("DELETE", held("OLD"), f"{remove}; {count}"),
    }
    return [
        "CREATE VIRTUAL TABLE campaigns_search USING fts5(terms, content='', tokenize=ascii, detail=none, prefix='2 4')",
        "CREATE TABLE campaigns_search_erased AS SELECT 0 AS entries, 0 AS forgotten",
        add_all(f"e.seq <= {batched} OR {long('e')}"),
        "INSERT INTO campaigns_search(campaigns_search) VALUES ('optimize')",
        *(
            f"CREATE TRIGGER search_{name} AFTER {event} ON campaigns_entry WHEN {condition} BEGIN {body}; END"
            for name, (event, condition, body) in triggers.items()
        ),
    ]


def postgresql() -> list[str]:
    hexed = "encode(convert_to({}, 'UTF8'), 'hex')"
    types = {"campaign_id": "bigint", "seq": "integer"}
    typed = ", ".join(f'"{column}" {types.get(column, "text")}' for column in INDEXED)
    named = ", ".join(f'"{column}"' for column in INDEXED)
    terms = f'entry_terms({named}) COLLATE "C"'
    words = (
        "SELECT encode(substr(bytes, place, size), 'hex') "
        "FROM generate_series(1, length(bytes)) place, generate_series(1, 3) size"
    )
    return [
        f"CREATE FUNCTION entry_terms({typed}) RETURNS text[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$ "
        "DECLARE bytes bytea := convert_to(search, 'UTF8'); "
        f"BEGIN RETURN ARRAY[{', '.join(labels('', 32768, hexed))}] || ARRAY({words}); END $$",
        f"CREATE INDEX entry_terms ON campaigns_entry USING gin (({terms})) WITH (gin_pending_list_limit = 256)",
    ]


def add_index(apps: Any, editor: Any) -> None:
    for statement in sqlite() if editor.connection.vendor == "sqlite" else postgresql():
        editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0002_append_only")]
    operations = [migrations.RunPython(add_index)]
