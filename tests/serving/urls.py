"""The site, plus views that show a test what the server did."""

import threading

from django.contrib.auth.decorators import login_not_required
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from django.views.decorators.csrf import csrf_exempt

from common.view_options import accepts_upload, long_running
from twofold import urls
from twofold.urls import handler400, handler403, handler404, handler500  # noqa: F401

bodies = []
closed = threading.Semaphore(0)
working = threading.Semaphore(0)


def echo(request):
    bodies.append(request.read())
    return HttpResponse(str(len(bodies[-1])))


@accepts_upload("A portrait", 15_000_000)
def echo_upload(request):
    return echo(request)


@long_running
def large(request):
    def chunks():
        try:
            for _ in range(100_000):
                yield b"x" * 65_536
        finally:
            closed.release()

    return StreamingHttpResponse(chunks())


@accepts_upload("A file", 1_000_000)
def until_gone(request):
    working.release()
    if request.META["twofold.gone"].wait(20):
        closed.release()
    return HttpResponse()


@long_running
def torn(request):
    def chunks():
        yield b"one,two\n"
        raise RuntimeError("torn")

    return StreamingHttpResponse(chunks())


def broken(request, code=""):
    raise RuntimeError("the cause")


_views = {
    "echo": echo,
    "echo/portrait": echo_upload,
    "large.jsonl": large,
    "small.csv": long_running(lambda request: StreamingHttpResponse([b"a", b"", b"b"])),
    "torn.csv": torn,
    "slow/import/": until_gone,
    "broken/join/<code>/": broken,
}
urlpatterns = [
    *(path(route, csrf_exempt(login_not_required(view))) for route, view in _views.items()),
    *urls.urlpatterns,
]
