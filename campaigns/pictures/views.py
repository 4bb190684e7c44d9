from collections.abc import Iterable, Iterator
from zipfile import ZipFile

from django.http import HttpRequest, HttpResponse, HttpResponseNotModified, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns.access import seat_in
from campaigns.models import Role, Seat
from campaigns.pictures.models import PictureFile
from campaigns.pictures.places import picture_for
from campaigns.pictures.services import add_picture
from common import text
from common.errors import Missing, Refused
from common.limits import rates
from common.limits.decorators import limit_posts
from common.pictures import MAX_BYTES, POOL
from common.view_options import accepts_upload
from common.zips import Unsent, undated


def webp_for(seat: Seat, key: str, *, full: bool = False) -> bytes | None:
    """Return a picture's bytes, or None if it is missing or hidden from the seat."""
    files = PictureFile.objects.filter(picture=picture_for(seat, key))
    for size in ("full", "page") if full else ("page",):
        if webp := files.values_list(size, flat=True).first():
            return bytes(webp)
    return None


def zip_pictures(zipped: ZipFile, unsent: Unsent, seat: Seat, keys: Iterable[str]) -> Iterator[bytes]:
    """Adds those that the seat may see to a zip that is being sent."""
    for key in sorted(keys):
        if webp := webp_for(seat, key, full=True):
            zipped.writestr(undated(f"pictures/{key}.webp"), webp)
            yield unsent.take()


def serve(request: HttpRequest, seat: Seat, key: str) -> HttpResponse:
    """Reply with a picture at the size for a page, or with `?full` at the size for zooming.

    A browser asks again each time, so a picture that is taken back is gone at once.
    """
    headers = {"Cache-Control": "private, no-cache", "ETag": f'"{key}"'}
    if request.headers.get("If-None-Match") == headers["ETag"] and picture_for(seat, key):
        return HttpResponseNotModified(headers=headers)
    webp = webp_for(seat, key, full="full" in request.GET)
    if webp is None:
        raise Missing("There is no such picture.")
    return HttpResponse(webp, content_type="image/webp", headers=headers | {"Content-Encoding": "identity"})


@require_safe
def show(request: HttpRequest, campaign: str, picture: str) -> HttpResponse:
    """Serve a campaign's picture to one of its seats."""
    return serve(request, seat_in(request.user, campaign), picture)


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
