"""Finding the game sessions in a log that was upgraded or imported. Its `pace` is None until this is done."""

from campaigns.log.append import lock
from campaigns.log.format import TABLE
from campaigns.log.reading import in_order
from campaigns.models import Campaign, Entry, GameSession
from campaigns.sessions.following import next_number
from campaigns.sessions.pace import Pace, Span, seconds
from common import db
from common.jobs.running import progress


class _Search:
    """One reading of a log from its start."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.pace = Pace()
        self.ended: list[Span] = []
        self.reached = 0

    def read_on(self) -> None:
        """Hear the entries that have not been heard yet."""
        unread = Entry.objects.filter(campaign_id=self.campaign.pk)
        for batch in in_order(unread.defer("header", "words_text", "search", "shown"), after=self.reached):
            for entry in batch:
                was_open = entry.audience == TABLE and not entry.revealed
                if span := self.pace.hear(entry.seq, seconds(entry.at), entry.facts if was_open else None):
                    self.ended.append(span)
            self.reached = batch[-1].seq
            progress(self.reached, self.campaign.seq)


def find_sessions(campaign: Campaign) -> None:
    """Find the sessions in a log, unless that has been done. The lock is held only to store them."""
    if campaign.pace is not None:
        return
    search = _Search(campaign)
    search.read_on()
    with db.atomic():
        locked = lock(campaign.pk)
        if locked.pace is None:
            search.read_on()
            _store(locked, search)
    campaign.refresh_from_db()


def find_all_sessions() -> None:
    """Search the log of each campaign that still waits for it."""
    for campaign in Campaign.objects.filter(pace__isnull=True, deleting=False):
        find_sessions(campaign)


def _store(campaign: Campaign, search: _Search) -> None:
    """Number and save what was found. An archive that brought found sessions with it keeps just those."""
    pace = search.pace
    if not campaign.game_sessions.filter(marked=False).exists():
        spans: list[tuple[int, int | None]] = [*search.ended, *([(pace.first, None)] if pace.first else [])]
        GameSession.objects.bulk_create(
            GameSession(campaign=campaign, number=number, first=first, last=last, marked=False)
            for number, (first, last) in enumerate(spans, next_number(campaign))
        )
    still_open = campaign.game_sessions.filter(last=None).first()
    if not still_open:
        pace = Pace(sat=pace.sat, played=pace.played)
    elif not pace.by_hand and (still_open.first != pace.first or still_open.title or still_open.summary):
        pace.settle(still_open.first)
    db.update(campaign, pace=vars(pace), session=still_open.number if still_open else 0)
