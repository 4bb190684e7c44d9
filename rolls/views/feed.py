from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaigns.access import seat_in
from rolls.feed import pages


@require_safe
def later(request: HttpRequest, campaign: str, seq: int) -> HttpResponse:
    """The page after an entry, for someone who is reading on from far back."""
    return render(request, "rolls/_feed.html", pages.after(seat_in(request.user, campaign), seq))
