from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Seat
from characters.models import Character
from common.http import go
from common.jobs.running import Done
from common.jobs.running import start as start_job
from common.limits import rates
from common.limits.decorators import limit_posts
from common.view_options import long_running
from notify.waiting.items import Item, waiting_for
from notify.waiting.unread import MOST_COUNTED, unread_by
from rolls.terms import Terms
from twofold.sample.campaign import play_sample


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    """Show a visitor the welcome page, or a user their campaigns and what is waiting in each."""
    if not request.user.is_authenticated:
        return render(request, "site/welcome.html", {"terms": Terms(mode="target", against="5")})
    mine = Seat.objects.filter(user_id=request.user.pk)
    seats = list(mine.select_related("campaign").order_by("-pk"))
    characters: dict[int | None, list[Character]] = {}
    own = Character.objects.filter(seat__in=mine, retired=False).only("key", "name", "seat", "portrait_key")
    for character in own.order_by("pk"):
        characters.setdefault(character.seat_id, []).append(character)
    items = waiting_for(seats)
    unread = {seat: len(unread_by(seat)) for seat in seats}
    waiting: dict[Seat, list[Item]] = {seat: [] for seat in seats}
    for item in items:
        waiting[item.seat].append(item)
    # Not by the newest entry's time, which moves with what is hidden too.
    seats.sort(key=lambda seat: (seat.campaign.archived, not waiting[seat], not unread[seat]))
    context = {
        "seats": seats,
        "characters": characters,
        "waiting": waiting,
        "first": items[0] if items else None,
        "unread": unread,
        "all_unread": sum(unread.values()),
        "most": MOST_COUNTED,
    }
    return render(request, "site/home.html", context)


@require_POST
@limit_posts(rates.SAMPLES)
@long_running
def sample(request: HttpRequest) -> HttpResponse:
    """Make a sample campaign for this person, and go to its table."""

    def work() -> Done:
        return Done(url=reverse("table", args=[play_sample(user=request.user).key]))

    nonce = request.POST.get("nonce", "")
    job = start_job(request, "Playing the sample", work, nonce=nonce, page=reverse("home"))
    return go(request, job.next_url)
