"""Static files that are served as one, in the order in which they are joined."""

from importlib.resources import files

# The others are within static/.
_HTMX = str(files("django_htmx") / "static/django_htmx/htmx-2.min.js")

BUNDLES = {
    # Every page has these two, so they hold only what a player needs as the table opens.
    "twofold.css": (
        "fonts.css",
        "css/theme.css",
        "css/base.css",
        "css/pieces.css",
        "css/dice.css",
        "css/frame.css",
        "css/pictures.css",
        "css/find.css",
        "css/links.css",
        "css/clocks.css",
        "css/play.css",
        "css/sheet.css",
        "css/banner.css",
        "css/cast.css",
        "css/feed.css",
        "css/story.css",
        "css/box.css",
        "css/effects.css",
    ),
    "twofold.js": (
        _HTMX,
        "vendor/idiomorph-0.8.0.min.js",
        "js/outbox.js",
        "js/browser.js",
        "js/notices.js",
        "js/later.js",
        "js/taps.js",
        "js/sending.js",
        "js/drafts.js",
        "js/forms.js",
        "js/fields.js",
        "js/trackers.js",
        "js/morph.js",
        "js/parts.js",
        "js/tabs.js",
        "js/page.js",
        "js/shown.js",
        "js/live.js",
        "js/story.js",
        "js/title.js",
        "js/feed.js",
        "js/box.js",
        "js/roller.js",
        "js/cast.js",
    ),
    "gm.css": ("css/running.css", "css/menus.css"),
    "gm.js": ("js/clocks.js", "js/menu.js"),
    "pages.css": ("css/pages.css", "css/scenes.css", "css/tools.css"),
    # The table fetches this when it is first needed, and other pages at once.
    "tools.js": ("js/find.js", "js/links.js", "js/pictures.js", "js/zoom.js", "js/effects.js", "js/copy.js"),
}
