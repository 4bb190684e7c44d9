"""What every template can call. A room adds its own as `GLOBALS` in a `jinja` module."""

from functools import lru_cache
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.urls import get_script_prefix, reverse
from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from characters import access
from common import text
from common.markdown import markdown
from rolls import rows, terms
from rolls.audiences import SEEN_BY
from rolls.cards.explain import OUTCOME_NAMES, unbroken
from rolls.cards.markup import linked
from rules import odds, scores, twodx
from twofold.accounts.signup import may_sign_up
from twofold.rooms import modules_named


@lru_cache(maxsize=4096)  # Reversing each address again would add a tenth to the table.
def _reverse(prefix: str, name: str, args: tuple[object, ...]) -> str:
    """Django's `reverse`, cached. `prefix` is there only as part of the cache's key."""
    return reverse(name, args=args)


def url(name: str, *args: object) -> str:
    """The path of the named route with these arguments."""
    return _reverse(get_script_prefix(), name, args)


def extra(name: str) -> Markup:
    """The tag that loads a script of static/js/extras/."""
    return Markup('<script type="module" src="{}"></script>').format(static(f"built/{name}.js"))


def scale_options(chosen: str) -> Markup:
    """The <option> tags for the scales, with `chosen` selected."""
    option = Markup("<option{}>{}</option>")
    return Markup().join(option.format(" selected" * (letter == chosen), letter) for letter in scores.SCALES)


def environment(**options: Any) -> Environment:
    """Build the Jinja environment, with the site's filters and every room's globals."""
    options.update(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    env = Environment(**options)
    env.globals.update(
        url=url,
        static=static,
        extra=extra,
        settings=settings,
        may_sign_up=may_sign_up,
        controls=access.controls,
        may_play=access.may_play,
        rating_cell=rows.rating_cell,
        on_human_scale=rows.on_human_scale,
        scale_options=scale_options,
        DIFFICULTIES=[(each, each) for each in twodx.DIFFICULTIES],
        MODES=[(each, each.capitalize()) for each in terms.MODES],
        UNTRAINED=str(twodx.UNTRAINED),
        SEEN_BY=SEEN_BY,
        OUTCOME_NAMES=OUTCOME_NAMES,
    )
    env.filters.update(
        linked=linked,
        markdown=markdown,
        percent=odds.percent,
        counted=text.counted,
        listed=text.listed,
        unbroken=unbroken,
    )
    for room in modules_named("jinja"):
        env.globals.update(room.GLOBALS)
    return env
