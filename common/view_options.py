"""Options on a view that tell the server how to run it. The server reads them before the request's body."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


class Pool(NamedTuple):
    """Threads apart from those that serve rolls. Requests queue for them."""

    name: str
    threads: int


class BodyLimit(NamedTuple):
    what: str
    size: int


class ViewOptions(NamedTuple):
    """How the server is to run a view: the largest body that it takes, and on which threads."""

    body_limit: BodyLimit = BodyLimit("A request", 1_000_000)
    pool: Pool | None = None
    # In place of `pool`, for a request that has a body.
    upload_pool: Pool | None = None


LONG = Pool("long", 3)


def options_of(view: object) -> ViewOptions:
    """The options that decorators have put on a view, or the defaults."""
    return getattr(view, "view_options", ViewOptions())


def _with_options(**options: Any) -> Callable[[View], View]:
    """Make a decorator that sets these options on a view and keeps its others."""

    def decorate(view: View) -> View:
        vars(view)["view_options"] = options_of(view)._replace(**options)
        return view

    return decorate


def runs_in(pool: Pool) -> Callable[[View], View]:
    """Make a view run on this pool's threads."""
    return _with_options(pool=pool)


def long_running(view: View) -> View:
    """Run a view apart from rolls, because it may take long or streams its reply."""
    return runs_in(LONG)(view)


def accepts_upload(what: str, size: int, pool: Pool = LONG) -> Callable[[View], View]:
    """Allows a body of `size` bytes, which is handled in `pool`. `what` starts the refusal's sentence."""
    return _with_options(body_limit=BodyLimit(what, size), upload_pool=pool)


def copy_options(view: object, wrapper: object) -> None:
    """Copy a view's options to a wrapper made without `functools.wraps`, as django-ninja's are."""
    if options_of(view) != ViewOptions():
        vars(wrapper)["view_options"] = options_of(view)
