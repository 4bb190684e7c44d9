from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from campaigns.models import Seat
from characters.models import Character
from common.http import go_to
from common.limits import rates
from common.limits.decorators import limit_posts
from common.marks import long_running
from rolls.pending import waiting_for
from rolls.terms import Terms
from twofold.sample import play_sample


@login_not_required
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "site/welcome.html", {"terms": Terms(mode="target", against="5")})
    mine = Seat.objects.filter(user_id=request.user.pk)
    seats = list(mine.select_related("campaign").order_by("campaign__archived", "-pk"))
    characters: dict[int | None, list[Character]] = {}
    own = Character.objects.filter(seat__in=mine, retired=False).only("key", "name", "seat").order_by("pk")
    for character in own:
        characters.setdefault(character.seat_id, []).append(character)
    asks = waiting_for(seats).select_related("character__campaign")
    return render(request, "site/home.html", {"seats": seats, "characters": characters, "asks": list(asks)})


@require_POST
@limit_posts(rates.SAMPLES)
@long_running
def sample(request: HttpRequest) -> HttpResponse:
    return go_to(request, "table", play_sample(user=request.user).key)
