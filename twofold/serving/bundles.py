"""The static files that every page needs, in the order in which they are joined."""

BUNDLES = {
    "twofold.css": (
        "fonts.css",
        "css/theme.css",
        "css/base.css",
        "css/pieces.css",
        "css/dice.css",
        "css/frame.css",
        "css/play.css",
    ),
    "twofold.js": (
        "vendor/idiomorph-0.8.0.min.js",
        "js/outbox.js",
        "js/browser.js",
        "js/notices.js",
        "js/taps.js",
        "js/sending.js",
        "js/drafts.js",
        "js/forms.js",
        "js/fields.js",
        "js/trackers.js",
        "js/morph.js",
        "js/parts.js",
        "js/page.js",
        "js/live.js",
        "js/feed.js",
        "js/tabs.js",
        "js/roller.js",
    ),
}
