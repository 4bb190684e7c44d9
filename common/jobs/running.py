"""Starting a job, and running it on a thread of the process that was asked."""

import logging
import secrets
import threading
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar, copy_context
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from django.db import Error, connection
from django.http import HttpRequest
from django.utils import timezone

from common import db, outages
from common.errors import Conflict, Refused, TooMany
from common.jobs.models import Job
from common.view_options import LONG, Pool

# Work that ends this soon is answered by its own request, and nobody sees a bar.
QUICK_SECONDS = 1.0
BEAT_SECONDS = 1.0
# Each upload stays on the disk until its job ends, so no more are taken once this many jobs run or wait.
BUSY = 6
STOPPED = "The server stopped before this was finished, so nothing was changed. Try again."
BROKE = "Something broke on the server. Try again, and tell the host if it happens twice."

logger = logging.getLogger(__name__)
_current: ContextVar[Job | None] = ContextVar("job", default=None)
_span: ContextVar[range] = ContextVar("span", default=range(100))


class Done(NamedTuple):
    """What work ends with: a page to go to, or a fragment to show."""

    url: str = ""
    html: str = ""


def progress(done: float, of: float) -> None:
    """Say how far the work has come. It costs no query, and outside a job it does nothing."""
    if job := _current.get():
        span = _span.get()
        job.percent = min(span.start + int(len(span) * done / (of or 1)), 99)


@contextmanager
def stage(start: int, end: int) -> Iterator[None]:
    """Make the progress reported within fill only the bar's part from `start` to `end` percent."""
    token = _span.set(range(start, end))
    try:
        yield
    finally:
        _span.reset(token)


def start(
    request: HttpRequest,
    title: str,
    work: Callable[[], Done],
    *,
    nonce: str = "",
    page: str = "",
    pool: Pool = LONG,
    if_stopped: str = STOPPED,
    aside: bool = False,
) -> Job:
    """Run `work` on a thread, and return its job after a moment at most.

    If the work raises within that moment, so does this.

    A request that comes again gets the first one's job: while it runs, and with a `nonce` also afterwards.
    One that is set `aside` is apart from any other, and is no page's news.
    """
    job = Job(
        user_id=request.user.pk,
        address=request.path,
        key=secrets.token_hex(6),
        nonce=nonce and sha256(nonce.encode(errors="replace")).hexdigest(),
        title=title,
        page=page or request.path,
        problem=if_stopped,
    )
    if aside:
        job.address = job.key
        job.seen = True
    if earlier := _save_unless_repeated(job, has_upload=bool(request.FILES)):
        return earlier
    uploads = ExitStack()
    for name in request.FILES:
        for upload in request.FILES.getlist(name):
            uploads.callback(upload.close)
    request.FILES.clear()  # Or Django would close them with the request.
    future = _in_background(pool, job, lambda: _run(job, work))
    future.add_done_callback(lambda _: uploads.close())
    if futures.wait([future], QUICK_SECONDS).done:
        if job.url or job.problem:
            _write(job, seen=True)
        future.result()
    return job


def _save_unless_repeated(job: Job, *, has_upload: bool) -> Job | None:
    """Save a new job, or return the earlier one that it repeats. Refuse it if there is no room."""
    with db.atomic():
        rows = Job.objects.select_for_update()
        last, _ = rows.get_or_create(user_id=job.user_id, address=job.address, defaults={"ended": True})
        if last.nonce == job.nonce and (last.running or (job.nonce and not last.problem)):
            return last
        if last.running:
            raise Conflict(f"{last.title} is still under way. Wait for that to finish.")
        if has_upload and Job.objects.running().count() >= BUSY:
            raise TooMany("The server is busy with other long work. Try again in a few minutes.")
        job.pk = last.pk
        job.save()
    return None


def _write(job: Job, **values: object) -> None:
    """Update a job's row and mark it alive, unless the row has gone to a later job."""
    with db.atomic():
        Job.objects.filter(pk=job.pk, key=job.key).update(heard=timezone.now(), **values)


def _run(job: Job, work: Callable[[], Done]) -> None:
    """Do the work, and save its result or its problem in the job's row."""
    _current.set(job)
    try:
        job.url, job.html = work()
        job.problem = ""
    except Refused as refusal:
        job.problem = str(refusal)
        raise
    except Exception as error:
        logger.exception("%s failed.", job.title)
        job.problem = outages.explain(error) or BROKE
        raise
    finally:
        job.ended = True
        _write(job, ended=True, problem=job.problem, url=job.url, html=job.html)


@cache
def _threads(pool: Pool) -> futures.ThreadPoolExecutor:
    """The pool's thread executor, made on first use."""
    return futures.ThreadPoolExecutor(pool.threads, f"{pool.name}-job")


def _in_background(pool: Pool, job: Job, run: Callable[[], None]) -> futures.Future[None]:
    """Submit a job to its pool, and save its progress every second until it ends."""

    def run_and_close() -> None:
        try:
            run()
        finally:
            connection.close()

    def beat() -> None:
        """Write to the job's row at intervals until it ends, to show that it is still running."""
        while not futures.wait([future], BEAT_SECONDS).done:
            with suppress(Error):  # The next beat may get through.
                _write(job, percent=job.percent)
            connection.close()

    # Django keeps the path prefix in the request's context.
    future = _threads(pool).submit(copy_context().run, run_and_close)
    threading.Thread(target=beat, name="job-beat", daemon=True).start()
    return future
