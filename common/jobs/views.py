from urllib.parse import urlsplit

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from common import db
from common.http import from_script, go, go_to
from common.jobs.models import Job
from common.macros import macros


def news(request: HttpRequest) -> list[Job]:
    """List the unseen jobs that this page is to show. The home page shows all.

    A job that has stopped is marked as seen once its own page has shown it.
    """
    unseen = Job.objects.visible_to(request.user).filter(seen=False).order_by("pk")
    jobs = list(unseen if request.path == reverse("home") else unseen.filter(page=request.path))
    told = [job.key for job in jobs if job.page == request.path and not job.running]
    if told and not from_script(request):
        with db.atomic():
            unseen.filter(key__in=told).update(seen=True)
    return jobs


@login_not_required  # A job may end by deleting its own account.
@require_safe
def bar(request: HttpRequest, job: str) -> HttpResponse:
    """Reply with a job's progress bar. Once the job has stopped, reload the page to say how it ended.

    Whoever has waited on the job's own page goes on to its result, as they would have if it had been quick.
    """
    jobs = Job.objects.visible_to(request.user).filter(key=job)
    found = jobs.first()
    if found and found.running:
        return HttpResponse(macros("_jobs.html").bar(found))
    if found and found.url not in ("", found.page) and _is_sent_from(request, found.page):
        with db.atomic():
            jobs.update(seen=True)
        return go(request, found.url)
    return HttpResponseClientRefresh()


def _is_sent_from(request: HttpRequest, page: str) -> bool:
    return urlsplit(request.headers.get("HX-Current-URL", "")).path == page


@require_POST
def dismiss(request: HttpRequest, job: str) -> HttpResponse:
    """Mark a job as seen, and open its result if asked to.

    It is sent from the home page, since a job's own page may have gone with its campaign.
    """
    found = Job.objects.visible_to(request.user).filter(key=job)
    with db.atomic():
        found.update(seen=True)
    opened = found.first() if "open" in request.POST else None
    return go(request, opened.url) if opened and opened.url else go_to(request, "home")
