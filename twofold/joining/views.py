"""The invite page, and the little of a campaign that its code unlocks."""

from typing import Any

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns.access import Person, anyone_in, invite_with, live_invites
from campaigns.http import once, sent_before
from campaigns.log.pen import writing
from campaigns.models import Campaign, Invite, Role, Seat, new_code
from campaigns.pictures.views import SERVING, serve
from campaigns.services.invites import accept_invite, check_admits
from common.errors import Conflict, Forbidden, Missing
from common.http import go_to, posted, refusals_on
from common.limits.decorators import limit_sign_ups, limit_wrong_codes
from common.view_options import runs_in
from twofold.accounts import guests
from twofold.accounts.forms import SignUpForm
from twofold.accounts.models import User
from twofold.accounts.views.signing import enter, follow_receipt
from twofold.joining import choices
from twofold.joining.forms import GuestForm, NonceForm, form_for
from world.heroes.reading import heroes_in
from world.heroes.views import portrait_response


@login_not_required
@limit_wrong_codes
@limit_sign_ups
def page(request: HttpRequest, code: str) -> HttpResponse:
    """Show an invite, and accept it."""
    if receipt := sent_before(request):  # A link to a seat has been used up by now.
        return follow_receipt(request, receipt)
    # People come back by the link that they were sent, long after it has expired.
    seats = Seat.objects.filter(campaign__invites__code=code)
    seat = seats.filter(user_id=request.user.pk).first() if request.user.pk else None
    if seat and not live_invites().filter(code=code, seat__isnull=False).exclude(seat=seat).exists():
        return go_to(request, "table", seat.campaign.key)
    invite = invite_with(code)
    if invite.lets_back_in:
        return _get_back_in(request, invite)
    try:
        check_admits(invite, request.user)
    except (Conflict, Forbidden) as refusal:
        context = {"invite": invite, "message": refusal.message}
        return render(request, "site/joining/not_yet.html", context, status=refusal.status)
    return _join(request, invite, seat)


def _join(request: HttpRequest, invite: Invite, present_seat: Seat | None) -> HttpResponse:
    """Show the choice of heroes and the form, or seat whoever sent it."""
    form = form_for(signed_in=request.user.is_authenticated, as_gm=invite.role == Role.GM)(posted(request))
    if form.is_valid():
        with refusals_on(form):
            return follow_receipt(request, once(request, lambda: _sit(request, invite, form)))
    campaign = invite.campaign
    chooses = choices.offers_heroes(invite) and not choices.left_a_character(request.user, campaign)
    # A small phone shows two cards, which for a latecomer should be ones that they can pick.
    heroes = sorted(heroes_in(campaign), key=lambda hero: hero.is_taken) if chooses else []
    context: dict[str, Any] = {
        "invite": invite,
        "host": campaign.seats.filter(role=Role.GM).exclude(user=None).order_by("pk").first(),
        "form": form,
        "present_seat": present_seat,
        "nonce": new_code(),
        "chooses": chooses,
        "heroes": heroes,
        "mine": choices.bringable(request.user, campaign) if chooses else {},
        "chosen": request.POST.get("hero") or request.GET.get("hero", ""),
    }
    return render(request, "site/joining/invite.html", context)


def _sit(request: HttpRequest, invite: Invite, form: forms.Form) -> tuple[Person, str]:
    """Make any account, the seat and any character, and return the user and where to go next."""
    given = form.cleaned_data
    user: Person = request.user
    if isinstance(form, GuestForm):
        user = guests.create_guest(invite=invite, name=given["name"], nonce=given["nonce"])
    elif isinstance(form, SignUpForm):
        user = form.save()
    seat = accept_invite(user=user, code=invite.code, moving="move" in request.POST)
    if not choices.offers_heroes(invite) or seat.characters.filter(retired=False).exists():
        return user, reverse("table", args=[seat.campaign.key])
    with writing(user, seat.campaign.key) as pen:
        return user, choices.play_as(pen, user, given.get("hero", ""))


def _get_back_in(request: HttpRequest, invite: Invite) -> HttpResponse:
    """Show a GM's link for a guest. Only a POST uses it up, because chat apps fetch links to preview them."""
    form = NonceForm(posted(request))

    def come_back() -> tuple[Person, str]:
        guest = guests.let_back_in(code=invite.code, nonce=form.cleaned_data["nonce"])
        return guest, reverse("table", args=[invite.campaign.key])

    if form.is_valid():
        receipt = once(request, come_back)
        if isinstance(request.user, User):
            return enter(request, receipt.user, receipt.answer)
        return follow_receipt(request, receipt)
    return render(request, "site/joining/back_in.html", {"invite": invite, "nonce": new_code()})


def _offering_heroes(code: str) -> Campaign:
    """The campaign whose heroes this invite shows."""
    invite = invite_with(code)
    if not choices.offers_heroes(invite):
        raise Missing
    return invite.campaign


@login_not_required
@require_safe
@limit_wrong_codes
def free(request: HttpRequest, code: str) -> HttpResponse:
    """Tell an open invite page what to say under each hero that is offered, or null if it is taken."""
    heroes = heroes_in(_offering_heroes(code))
    return JsonResponse({hero.key: None if hero.is_taken else " · ".join(hero.known_for) for hero in heroes})


@login_not_required
@runs_in(SERVING)
@require_safe
@limit_wrong_codes
def portrait(request: HttpRequest, code: str, note: str) -> HttpResponse:
    return portrait_response(_offering_heroes(code), note)


@login_not_required
@runs_in(SERVING)
@require_safe
@limit_wrong_codes
def cover(request: HttpRequest, code: str) -> HttpResponse:
    campaign = invite_with(code).campaign
    return serve(request, anyone_in(campaign), campaign.cover, full=False)
