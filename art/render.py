"""Renders the adventures' drawings: `python art/render.py [FOLDER_OR_SVG ...]`.

Each `art/ID/PATH.svg` becomes `twofold/adventures/ID/PATH.webp`, at the SVG's own width and height.
Its text can be set in Vollkorn. A file whose name starts with `_` is no picture: it holds the filters and
shapes that the drawings in its adventure share, and they refer to them by id.
"""

import shutil
import sys
from base64 import b64encode
from io import BytesIO
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

ART = Path(__file__).resolve().parent
ADVENTURES = ART.parent / "twofold" / "adventures"
FONTS = {"normal": "vollkorn-latin.woff2", "italic": "vollkorn-latin-italic.woff2"}
QUALITY = 78


def styles() -> str:
    """The page's CSS, with the site's fonts inside it."""
    rules = ["body { margin: 0 } body > svg { display: block } aside { height: 0; overflow: hidden }"]
    for style, name in FONTS.items():
        font = b64encode((ART.parent / "static" / "fonts" / name).read_bytes()).decode()
        rules.append(
            f"@font-face {{ font-family: Vollkorn; font-style: {style}; font-weight: 400 900;"
            f" src: url(data:font/woff2;base64,{font}) }}"
        )
    return "\n".join(rules)


def drawings_in(place: Path) -> list[Path]:
    """The drawings in a folder, or the one that is named."""
    found = sorted(place.rglob("*.svg")) if place.is_dir() else [place]
    return [path for path in found if not path.name.startswith("_")]


def render(page: Page, drawing: Path) -> Path:
    """Render one drawing, and return where it was saved."""
    path = drawing.relative_to(ART)
    shared = "".join(each.read_text("utf-8") for each in sorted((ART / path.parts[0]).glob("_*.svg")))
    page.set_content(f"<style>{styles()}</style><aside>{shared}</aside>{drawing.read_text('utf-8')}")
    page.evaluate("Promise.all([...document.fonts].map((font) => font.load()))")
    picture = Image.open(BytesIO(page.locator("body > svg").screenshot(timeout=0)))
    saved = ADVENTURES / path.with_suffix(".webp")
    saved.parent.mkdir(parents=True, exist_ok=True)
    picture.convert("RGB").save(saved, quality=QUALITY, method=6)
    return saved


def main() -> None:
    places = [Path(typed).resolve() for typed in sys.argv[1:]] or [ART]
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for drawing in (drawing for place in places for drawing in drawings_in(place)):
            saved = render(page, drawing)
            print(f"{saved.relative_to(ART.parent)}: {saved.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
