"""An entry's own page, where mistakes are put right."""

from django.db.models import Max, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import names, seat_in
from campaigns.http import perform
from campaigns.log import format
from campaigns.log.amend import AMENDMENTS, may_strike
from campaigns.log.format import ROLLS
from campaigns.log.visibility import entry_for
from campaigns.models import Entry, Role, Seat
from common.http import done
from rolls.feed.markup import items
from rolls.previews import preview
from rolls.services import mistakes, standings
from rules.notation import parse_roll


def _before(seat: Seat, entry: Entry) -> int | None:
    """The entry that holds the text this one replaced, since words are never copied into another."""
    if entry.kind != "sheet.write":
        return None
    earlier = Entry.objects.visible_to(seat).filter(character=entry.character, seq__lt=entry.seq)
    same_field = Q(kind=entry.kind, facts_text__contains=f'"field":"{entry.raw_facts["field"]}"')
    return earlier.filter(same_field | Q(kind="character.create")).aggregate(seq=Max("seq"))["seq"] or None


@require_safe
def page(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    seat = seat_in(request.user, campaign)
    entry, known = entry_for(seat, seq), names(seat.campaign_id)
    facts = entry.raw_facts
    about = [
        _before(seat, entry),
        *(getattr(entry, column) for column in AMENDMENTS.values()),
        *(facts.get(name) for name in ("target", "call", "after_fumble", "fumble", "asked_in")),
        *standings.reported_by(entry),
    ]
    related = (
        Entry.objects.visible_to(seat)
        .filter(seq__in=[n for n in about if isinstance(n, int)])
        .order_by("-seq")
    )
    context = {
        "seat": seat,
        "entry": entry,
        "made_by": known.get(entry.seat),
        "item": items([entry], known, campaign)[0],
        "related": items(related, known, campaign),
        "preview": preview(parse_roll(facts["roll"])) if entry.kind in ROLLS else None,
        "fingerprint": format.fingerprint(entry.seq, format.digest("header", entry.header)),
        "may_void": seat.may_run and mistakes.stands(entry),
        "may_rejudge": seat.may_run and mistakes.may_rejudge(entry),
        "may_reveal": seat.may_run and mistakes.may_reveal(entry),
        "may_strike": may_strike(seat, entry) and bool(entry.words),
    }
    return render(request, "rolls/entry.html", context)


@require_POST
def void(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    reason = request.POST.get("reason", "")
    perform(request, campaign, lambda pen: mistakes.void_roll(pen, seq=seq, reason=reason), Role.GM)
    return done()


@require_POST
def rejudge(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    meant = request.POST.get("meant", "")
    perform(request, campaign, lambda pen: mistakes.rejudge_roll(pen, seq=seq, meant=meant), Role.GM)
    return done()


@require_POST
def reveal(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    perform(request, campaign, lambda pen: mistakes.reveal_roll(pen, seq=seq), Role.GM)
    return done()


@require_POST
def strike(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    perform(request, campaign, lambda pen: mistakes.strike_words(pen, seq=seq), Role.SPECTATOR)
    return done()
