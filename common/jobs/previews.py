"""A preview is a job whose bar and result stand within a form, which has to keep its file to confirm it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from django_htmx.http import reswap

from common import db
from common.jobs.models import Job
from common.jobs.running import STOPPED, Done, start
from common.macros import macros
from common.view_options import Pool

# A pool of its own, so that a small preview does not wait for a long import.
POOL = Pool("previews", 1)


def previewed(request: HttpRequest, title: str, draw: Callable[[], str]) -> HttpResponse:
    """Run `draw` as a job, and reply with its HTML, or with a progress bar if it is slow."""
    job = start(request, title, lambda: Done(html=draw()), pool=POOL, aside=True)
    if not job.ended:
        return HttpResponse(macros("_jobs.html").previewing(job))
    with db.atomic():
        Job.objects.filter(pk=job.pk).delete()
    return _result(job)


@require_safe
def poll(request: HttpRequest, job: str) -> HttpResponse:
    """Reply with a preview's progress bar, or with its result once it has ended.

    The row stays until it expires, since this reply may be lost and asked for again.
    """
    found = Job.objects.visible_to(request.user).filter(key=job, address=job).first()
    if found and found.running:
        return HttpResponse(macros("_jobs.html").bar(found, may_leave=False))
    return reswap(_result(found or Job(problem=STOPPED)), "outerHTML")


def _result(job: Job) -> HttpResponse:
    """Respond with the HTML that the job made, or with its failure if it made none."""
    return HttpResponse(job.html or macros("_jobs.html").failed(job))
