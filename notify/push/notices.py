"""What a device is shown. It is worked out as it is sent, from what waits for its seat then."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from campaigns.access import names
from campaigns.models import Entry, Seat
from campaigns.seen import unseen_by
from common.chat import shortened
from notify.push.models import Device
from notify.waiting.items import GIVING_TURNS, waiting_for
from rolls.call_kinds import Called
from rolls.kinds import Said
from story.kinds import Posted, PostEdited
from story.posts import read_posts

# A line of each kind, at three bytes for each of these, keeps within the 4 kB that a push holds.
LINE_LENGTH = 160
_NOTIFYING_KINDS = (Called.kind, *GIVING_TURNS, Posted.kind, PostEdited.kind, Said.kind)


class Notice(NamedTuple):
    """What a push holds, for the service worker to show."""

    title: str
    body: str
    url: str
    # The campaign's address. A notice takes the place of the last one with the same.
    tag: str
    # Whether any of it waits on the person, as a mere post does not.
    urgent: bool


class _Reason(NamedTuple):
    kind: str
    seq: int
    sentence: str
    url: str


def _news(seat: Seat, device: Device) -> QuerySet[Entry]:
    """What others have done since the device was turned on, and the seat has not read."""
    since = device.made.isoformat(timespec="milliseconds").removesuffix("+00:00")
    return Entry.objects.visible_to(seat).filter(unseen_by(seat), at__gte=since).exclude(seat=seat.key)


def _reasons(seat: Seat, device: Device, story: str) -> list[_Reason]:
    """List what waits for the seat, of the kinds that the device wants."""
    found = [_Reason(item.kind, item.seq, item.sentence, item.url) for item in waiting_for([seat])]
    found = [each for each in found if each.kind in device.wants]
    if "post" in device.wants and not seat.campaign.archived:
        posts = _news(seat, device).filter(kind__in=(Posted.kind, Said.kind), struck=None)
        first = posts.order_by("seq").values_list("seq", flat=True).first()
        if first and all(each.seq != first for each in found):
            found.append(_Reason("post", first, "", story))
    # Anything newer would be told again next time.
    return [each for each in found if each.seq <= seat.campaign.seq]


def _lines(seat: Seat, reasons: list[_Reason]) -> Iterator[str]:
    """Yield a line for the newest reason of each kind."""
    newest = {each.kind: each for each in reasons}
    entries = list(Entry.objects.visible_to(seat).filter(seq__in=[each.seq for each in newest.values()]))
    edited = {entry.seq: entry.facts.post for entry in entries if isinstance(entry.facts, PostEdited)}
    posts = read_posts([*entries, *Entry.objects.visible_to(seat).filter(seq__in=edited.values())])
    for kind, seq, sentence, _ in newest.values():
        post = posts.get(edited.get(seq, seq))
        others = sum(each.kind == kind for each in reasons) - 1
        line = sentence or f"{posts[seq].speaker(names(seat.campaign_id))} wrote"
        line += f" (and {others} more)" if others else ""
        line += f": {text}" if post and (text := post.plain) else ""
        yield shortened(" ".join(line.split()), LINE_LENGTH)


def notice_for(seat: Seat, device: Device, *, after: int, through: int) -> Notice | None:
    """Make a notice of all that waits, if any of it began between those seqs and is unread."""
    # A live table asks every few seconds, and mostly after nothing but rolls.
    if not _news(seat, device).filter(kind__in=_NOTIFYING_KINDS, seq__gt=after).exists():
        return None
    table = reverse("table", args=[seat.campaign.key])
    reasons = _reasons(seat, device, f"{table}#story")
    begun = [each.seq for each in reasons if after < each.seq <= through]
    if not (news := begun and set(_news(seat, device).filter(seq__in=begun).values_list("seq", flat=True))):
        return None
    url = next(each.url for each in reasons if each.seq in news)
    urgent = any(each.kind != "post" for each in reasons)
    return Notice(seat.campaign.name, "\n".join(_lines(seat, reasons)), url, table, urgent)
