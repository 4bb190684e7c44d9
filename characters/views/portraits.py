"""Showing, uploading, cropping and removing a portrait."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.http import perform
from campaigns.live.replies import reply_with_parts
from characters.access import character_for, controls, own_character
from characters.models import Character
from characters.services.portraits import crop_portrait, set_portrait
from common import text
from common.errors import Missing, Refused
from common.http import edit_in, offer_undo
from common.limits import rates
from common.limits.decorators import limit_posts
from common.pictures import MAX_BYTES, Picture, read_picture, recropped
from common.view_options import Pool, accepts_upload

# Uploads wait their turn here, on no thread that serves rolls.
PICTURES = Pool("pictures", 1)


def uploaded(request: HttpRequest) -> Picture:
    """Read the request's uploaded portrait, refusing if there is none."""
    if "portrait" not in request.FILES:
        raise Refused("Choose a picture.", field="portrait")
    with text.refusals_at("portrait"):
        return read_picture(request.FILES.getlist("portrait")[-1].read())


def _picture_of(character: Character) -> Picture:
    """The character's portrait. Raises `Missing` if there is none."""
    if found := character.picture():
        return found
    raise Missing("This character has no portrait.")


@require_safe
def picture(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """The square, or with `?whole` all of the picture, for those who may crop it."""
    seat = seat_in(request.user, campaign)
    owner = character_for(seat, character)
    shown = _picture_of(owner)
    webp = shown.whole if "whole" in request.GET and controls(seat, owner) else shown.webp
    return HttpResponse(webp, content_type="image/webp", headers={"Cache-Control": "private, max-age=86400"})


@accepts_upload("A portrait", MAX_BYTES, PICTURES)
@limit_posts(rates.UPLOADS)
@require_POST
def change(request: HttpRequest, campaign: str, character: str) -> HttpResponse:
    """Crop, remove or replace a character's portrait."""
    owner = own_character(seat_in(request.user, campaign), character)
    if request.POST.get("field") == "crop":
        crop = text.whole_number(edit_in(request).value, field="crop", low=0, high=100)
        cut = recropped(_picture_of(owner), crop)
        pen = perform(request, campaign, lambda pen: crop_portrait(pen, key=character, picture=cut))
    elif "remove" in request.POST:
        pen = perform(request, campaign, lambda pen: set_portrait(pen, key=character, webp=None))
        if pen.entries:
            undo = reverse("undo_removal", args=[campaign, character, pen.entries[0].seq])
            return offer_undo(reply_with_parts(request, pen), "Removed the portrait.", undo)
    else:
        new = uploaded(request)
        pen = perform(request, campaign, lambda pen: set_portrait(pen, key=character, **new._asdict()))
    return reply_with_parts(request, pen)
