from datetime import date, datetime
from functools import cached_property
from typing import Any, TypeVar
from zoneinfo import ZoneInfo

import orjson
from django.db import models

from campaigns.log import kinds
from campaigns.log.columns import among_others, finding_aids
from campaigns.log.format import TABLE
from campaigns.models.campaigns import AudienceQuerySet, Campaign

F = TypeVar("F", bound=kinds.Facts)

NAMES_OTHERS = models.Q(others__gt="")


class Entry(models.Model):
    """One entry of a log. Whatever shows, counts or searches entries starts from `visible_to`."""

    campaign = models.ForeignKey(Campaign, models.DO_NOTHING, related_name="entries", db_index=False)
    seq = models.IntegerField()
    # The exact text that was hashed. Striking erases the words.
    header = models.TextField()
    facts_text = models.TextField()
    words_text = models.TextField(null=True)  # noqa: DJ001
    # From `campaigns.log.columns`.
    at = models.CharField(max_length=24)
    seat = models.CharField(max_length=12)
    kind = models.CharField(max_length=32)
    audience = models.CharField(max_length=12)
    character = models.CharField(max_length=12)
    rating = models.TextField()
    outcome = models.CharField(max_length=8)
    search = models.TextField()
    # From `finding_aids`, as the entry is stored.
    shown = models.TextField(default="")
    others = models.TextField(default="")
    # A seq. What it means depends on the kind's `relation`, so a query of it also names kinds.
    parent = models.IntegerField(null=True, db_column="task_from")
    # True if it is open and a game session began or ended with it, so that pages follow.
    turns_session = models.BooleanField(null=True)
    # The seq of the later entry that did this to it. Revealing also makes `audience` the table.
    voided = models.IntegerField(null=True)
    rejudged = models.IntegerField(null=True)
    revealed = models.IntegerField(null=True)
    struck = models.IntegerField(null=True)

    objects = AudienceQuerySet["Entry"].as_manager()

    class Meta:
        indexes = [
            *(
                models.Index(fields=["campaign", column, "seq"], name=f"entry_{column}")
                for column in ("seat", "character", "rating", "outcome")
            ),
            # The last three let a session's rolls be counted without reading them.
            models.Index(
                fields=["campaign", "kind", "seq", "audience", "voided", "rejudged"], name="entry_kind"
            ),
            models.Index(fields=["campaign", "at", "seq"], name="entry_at"),
            models.Index(fields=["campaign", "seq", "others"], condition=NAMES_OTHERS, name="entry_others"),
            models.Index(fields=["campaign", "kind", "seq"], condition=NAMES_OTHERS, name="entry_addressed"),
            models.Index(
                fields=["campaign", "parent"],
                condition=models.Q(parent__isnull=False),
                name="entry_task_from",
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["campaign", "seq"], name="entry_seq")]

    def save(self, *args: Any, **options: Any) -> None:
        if self.pk is None:
            self.add_finding_aids()
        super().save(*args, **options)

    def add_finding_aids(self) -> None:
        """Fill the columns `shown`, `others` and `parent` from the facts, without saving."""
        self.shown, self.others, self.parent = finding_aids(self.facts)
        if self.facts.addresses_audience and self.audience != TABLE:
            self.others += among_others(self.audience)

    @cached_property
    def facts(self) -> kinds.Facts:
        """The entry's facts, parsed as the class of its kind."""
        return kinds.KINDS[self.kind].model_validate_json(self.facts_text)

    @property
    def lender(self) -> int | None:
        """The seq of the entry whose task it borrows, if it borrows one."""
        if self.parent and kinds.KINDS[self.kind].relation is kinds.Relation.BORROWS_TASK:
            return self.parent
        return None

    def day_in(self, time_zone: str) -> date:
        """The date on which the entry was made, in that time zone."""
        return datetime.fromisoformat(self.at).astimezone(ZoneInfo(time_zone)).date()

    def facts_as(self, kind: type[F]) -> F:
        """Return the facts as this kind, or raise `TypeError` if they are of another."""
        if not isinstance(self.facts, kind):
            raise TypeError(f"Entry #{self.seq} is a “{self.kind}”, not a {kind.__name__}.")
        return self.facts

    @cached_property
    def raw_facts(self) -> dict[str, Any]:
        """The facts as a dictionary, just as they were logged, for passing on whole."""
        facts: dict[str, Any] = orjson.loads(self.facts_text)
        return facts

    @property
    def words(self) -> dict[str, str]:
        """The entry's free text by field name, without the salt. Empty once struck."""
        words: dict[str, str] = orjson.loads(self.words_text or "{}")
        words.pop("salt", None)
        return words
