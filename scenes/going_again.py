"""A critical takes no action, so in turns its roller goes again."""

from django.db.models import Max, Q, Subquery

from campaigns.log.format import TABLE
from campaigns.models import Entry, Seat
from rolls.kinds import Rejudged, Rolled, Throw
from rolls.services.judgings import first_seq
from scenes.kinds import SceneStarted, TurnPassed
from scenes.stage import Stage


def criticals(seat: Seat, stage: Stage) -> list[Entry]:
    """The last roll in this turn of each character who is up, where that is a critical.

    An answer to a call is no action, and a campaign that has reworded its critical has none.
    """
    up = [member.character for member in stage.up]
    if not up or seat.campaign.critical_text:
        return []
    entries = Entry.objects.visible_to(seat)
    starts = entries.filter(kind__in=[TurnPassed.kind, SceneStarted.kind])
    began = Subquery(starts.values("campaign").annotate(last=Max("seq")).values("last"))
    # A hidden roll must not tell the table anything, so only a hidden NPC's counts.
    counts = Q(audience=TABLE) | Q(character__in=[each.key for each in up if each.hidden])
    since = entries.filter(counts, character__in=[each.key for each in up], seq__gt=began).exclude(outcome="")
    judged: dict[int, Entry] = {}
    for entry in sorted(since.order_by(), key=lambda entry: entry.seq):
        if isinstance(entry.facts, Rolled) or (isinstance(entry.facts, Rejudged) and entry.parent in judged):
            judged[first_seq(entry)] = entry
    last = {
        each.character: each for each in judged.values() if not (each.voided or each.facts_as(Throw).call)
    }
    return [entry for entry in last.values() if entry.outcome == "critical"]
