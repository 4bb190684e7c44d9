from functools import cached_property
from typing import Any, TypeVar

import orjson
from django.db import models

from campaigns.log import kinds
from campaigns.models.campaigns import AudienceQuerySet, Campaign

F = TypeVar("F", bound=kinds.Facts)


class EntryQuerySet(AudienceQuerySet["Entry"]):
    pass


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
    # The seq of the later entry that did this to it. Revealing also makes `audience` the table.
    voided = models.IntegerField(null=True)
    rejudged = models.IntegerField(null=True)
    revealed = models.IntegerField(null=True)
    struck = models.IntegerField(null=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["campaign", column, "seq"], name=f"entry_{column}")
            for column in ("seat", "kind", "character", "rating", "outcome")
        ]
        constraints = [models.UniqueConstraint(fields=["campaign", "seq"], name="entry_seq")]

    @cached_property
    def facts(self) -> kinds.Facts:
        return kinds.KINDS[self.kind].model_validate_json(self.facts_text)

    def facts_as(self, kind: type[F]) -> F:
        """For a caller that knows what kind of entry this is."""
        if not isinstance(self.facts, kind):
            raise TypeError(f"Entry #{self.seq} is a “{self.kind}”, not a {kind.__name__}.")
        return self.facts

    @cached_property
    def raw_facts(self) -> dict[str, Any]:
        """As they were logged, for passing on whole."""
        facts: dict[str, Any] = orjson.loads(self.facts_text)
        return facts

    @property
    def words(self) -> dict[str, str]:
        words: dict[str, str] = orjson.loads(self.words_text or "{}")
        words.pop("salt", None)
        return words
