import gc
import re
from pathlib import Path

from django.conf import settings
from rcssmin import cssmin

from twofold.serving.assets import BundleFinder


def test_a_bundle_outlives_the_finder_that_joined_it():
    found = BundleFinder().find("twofold.css")
    gc.collect()
    assert ".row" in Path(found).read_text(encoding="utf-8")


def test_no_rule_of_the_table_ends_in_a_tag_after_has():
    """Chromium would restyle every such element of the page at each tap."""
    styles = Path(BundleFinder().find("twofold.css")).read_text(encoding="utf-8")
    assert (
        re.findall(r"(?m)^.*:has\(.*\)[^()\n]* (?:button|a|li|p|span|div|input)(?:::\w+)?(?:,| \{)$", styles)
        == []
    )


def test_minifying_keeps_the_space_before_a_pseudo_class():
    """The minifier drops it inside `@container`, which makes the rule select something else."""
    sheets = list(Path(settings.STATICFILES_DIRS[0]).glob("css/**/*.css"))
    assert sheets
    for sheet in sheets:
        styles = re.sub(r"(?s)/\*.*?\*/", "", sheet.read_text(encoding="utf-8"))
        spaced = re.compile(r"[\w\])*-] :[:\w-]+")
        assert spaced.findall(cssmin(styles)) == spaced.findall(styles), sheet
