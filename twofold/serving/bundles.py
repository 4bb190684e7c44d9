"""Static files that are served as one, in the order in which they are joined."""

from importlib.resources import files

# The others are within static/.
_HTMX = str(files("django_htmx") / "static/django_htmx/htmx-2.min.js")

BUNDLES = {
    "htmx.js": (_HTMX,),
    # Every page has this one. It holds all that a player's table needs.
    "twofold.css": (
        "fonts.css",
        "css/common/theme.css",
        "css/common/base.css",
        "css/common/pieces.css",
        "css/common/dice.css",
        "css/common/frame.css",
        "css/common/notices.css",
        "css/campaigns/pictures.css",
        "css/table/find.css",
        "css/world/links.css",
        "css/scenes/clocks.css",
        "css/table/play.css",
        "css/table/panes.css",
        "css/characters/trackers.css",
        "css/table/sheet.css",
        "css/table/banner.css",
        "css/table/cast.css",
        "css/story/feed.css",
        "css/rolls/cards.css",
        "css/story/story.css",
        "css/story/box.css",
        "css/characters/effects.css",
        "css/table/menus.css",
        "css/table/tools.css",
        "css/rolls/aiming.css",
    ),
    "running.css": ("css/table/running.css", "css/table/ask.css"),
    "prep.css": (
        "css/world/editor.css",
        "css/world/tables.css",
        "css/world/reveals.css",
        "css/table/prep.css",
    ),
    "map.css": ("css/scenes/map.css", "css/scenes/map-panes.css"),
    "screen.css": ("css/table/screen-rolls.css", "css/table/screen.css"),
    "pages.css": ("css/common/pages.css", "css/scenes/scenes.css"),
}
