"""A preview is a job whose bar and result stand within a form, which has to keep its file to confirm it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe
from django_htmx.http import reswap

from common import db
from common.jobs.models import Job
from common.jobs.running import STOPPED, Done, start
from common.macros import macros
from common.marks import Pool

# Apart from the imports, so that a small preview does not wait for a long one of those.
POOL = Pool("previews", 1)


def previewed(request: HttpRequest, title: str, draw: Callable[[], str]) -> HttpResponse:
    job = start(request, title, lambda: Done(html=draw()), pool=POOL, aside=True)
    return _handed_over(job) if job.ended else HttpResponse(macros("_jobs.html").previewing(job))


@require_safe
def poll(request: HttpRequest, job: str) -> HttpResponse:
    found = Job.objects.visible_to(request.user).filter(key=job, address=job).first()
    if found and found.running:
        return HttpResponse(macros("_jobs.html").bar(found, may_leave=False))
    return reswap(_handed_over(found or Job(problem=STOPPED)), "outerHTML")


def _handed_over(job: Job) -> HttpResponse:
    """What the file held is not kept."""
    with db.atomic():
        Job.objects.filter(pk=job.pk, key=job.key).delete()
    return HttpResponse(job.html or macros("_jobs.html").failed(job))
