from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import looking_as, seat_in
from campaigns.models import Role, Seat
from campaigns.pictures.places import picture_for
from campaigns.pictures.reading import webp_of
from campaigns.pictures.services import add_picture
from common import text
from common.errors import Missing, Refused
from common.limits import rates
from common.limits.decorators import limit_posts
from common.pictures import MAX_BYTES, POOL
from common.view_options import Pool, accepts_upload, runs_in

# A covered picture may have to be painted, which no roll should wait for.
SERVING = Pool("serving-pictures", 4)


def serve(request: HttpRequest, seat: Seat, key: str, *, full: bool) -> HttpResponse:
    """Reply with a picture at the size for a page, or at the `full` size for zooming.

    A browser asks again each time, so a picture that is taken back or covered is gone at once.
    """
    if picture := picture_for(seat, key):
        headers = {"Cache-Control": "private, no-cache", "ETag": f'"{key}{picture.version_for(seat)}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return HttpResponseNotModified(headers=headers)
        if webp := webp_of(picture, seat, full=full):
            headers["Content-Encoding"] = "identity"
            return HttpResponse(webp, content_type="image/webp", headers=headers)
    raise Missing("There is no such picture.")


@runs_in(SERVING)
@require_safe
def show(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    """Serve a campaign's picture to one of its seats, or to a GM who is looking `?as=` another."""
    seat = looking_as(seat_in(request.user, campaign), request.GET.get("as", ""))
    return serve(request, seat, picture, full="full" in request.GET)


@accepts_upload("A picture", MAX_BYTES, POOL)
@limit_posts(rates.UPLOADS)
@require_POST
def upload(request: HttpRequest, campaign: str) -> HttpResponse:
    """Store an uploaded picture, and reply with its id and address as JSON."""
    seat = seat_in(request.user, campaign, Role.PLAYER)
    with text.refusals_at("picture"):
        if not (file := request.FILES.get("picture")):
            raise Refused("Choose a picture.")
        key = add_picture(seat, file.read()).key
    return JsonResponse({"id": key, "url": reverse("picture", args=[campaign, key])})
