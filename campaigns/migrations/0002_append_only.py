"""Triggers that keep the log append-only. On SQLite, a migration that rebuilds the table must add them again."""

from typing import Any

from django.db import migrations

FIXED = ("campaign_id", "seq", "header", "facts_text", "at", "seat", "kind", "character", "rating", "outcome")
SET_ONCE = ("voided", "rejudged", "revealed", "struck")


def rewritten(differs: str) -> str:
    def changed(column: str) -> str:
        return f'NEW."{column}" {differs} OLD."{column}"'

    return " OR ".join(
        [
            *map(changed, FIXED),
            *(f"(OLD.{column} IS NOT NULL AND {changed(column)})" for column in SET_ONCE),
            f"({changed('audience')} AND (NEW.audience <> 'table' OR NEW.revealed IS NULL))",
            f"(({changed('words_text')} OR {changed('search')})"
            " AND (NEW.words_text IS NOT NULL OR NEW.struck IS NULL))",
        ]
    )


KEPT = "NOT (SELECT deleting FROM campaigns_campaign WHERE id = OLD.campaign_id)"
REFUSAL = "'The log is append-only.'"

TRIGGERS = {
    "sqlite": [
        f"CREATE TRIGGER entry_{event.lower()} BEFORE {event} ON campaigns_entry WHEN {condition} "
        f"BEGIN SELECT RAISE(ABORT, {REFUSAL}); END"
        for event, condition in (("UPDATE", rewritten("IS NOT")), ("DELETE", KEPT))
    ],
    "postgresql": [
        statement
        for event, condition, row in (
            ("UPDATE", rewritten("IS DISTINCT FROM"), "NEW"),
            ("DELETE", KEPT, "OLD"),
        )
        for statement in (
            f"CREATE FUNCTION entry_{event.lower()}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
            f"IF {condition} THEN RAISE integrity_constraint_violation USING MESSAGE = {REFUSAL}; END IF; "
            f"RETURN {row}; END $$",
            f"CREATE TRIGGER entry_{event.lower()} BEFORE {event} ON campaigns_entry "
            f"FOR EACH ROW EXECUTE FUNCTION entry_{event.lower()}()",
        )
    ],
}


def add_triggers(apps: Any, editor: Any) -> None:
    for statement in TRIGGERS[editor.connection.vendor]:
        editor.execute(statement, None)


class Migration(migrations.Migration):
    dependencies = [("campaigns", "0001_initial")]
    operations = [migrations.RunPython(add_triggers)]
