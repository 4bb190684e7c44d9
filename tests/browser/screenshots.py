"""`python -m tests.browser.screenshots` redraws the manual's pictures from the sample campaign."""

import random
import sys
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

IMAGES = Path(__file__).parents[2] / "docs" / "images"


def keep(page, name):
    page.evaluate("document.activeElement.blur()")
    page.wait_for_timeout(400)
    Image.open(BytesIO(page.screenshot())).convert("RGB").quantize(255).save(
        IMAGES / f"{name}.png", optimize=True
    )


def test_draw(visit, monkeypatch, load_dice):
    # Imported here because running this file as a script comes before Django is set up.
    from rolls.terms import Terms
    from tests.cast import Member
    from tests.factories import UserFactory
    from twofold.sample import play_sample

    random.seed(3)
    monkeypatch.setattr("rolls.services.rolling.secrets", SimpleNamespace(randbelow=random.randrange))
    user = UserFactory(name="Mara")
    campaign = play_sample(user=user)
    gm, (wren, odo) = Member(user, campaign.key), campaign.characters.order_by("pk")[:2]
    gm.post("cancel_call", campaign.calls.last())
    for mark in wren.marks.all():
        gm.post("clear_mark", wren, mark.seq)
    load_dice(6, 1, 2, 4, coins=[0b101])
    gm.roll(wren, "Etiquette", task="dine with the magistrate", seen_by="gm")
    gm.roll(wren, "Lockpicking", Terms(3), task="the vault door")
    gm.roll(odo, "Might", Terms(mode="target", against="5"), task="haul the cask aboard")
    IMAGES.mkdir(exist_ok=True)
    keep(visit(gm, gm.url("table"), locale="en-GB", viewport={"width": 1366, "height": 768}), "table")
    phone = visit(gm, gm.url("sheet", wren), phone=True, color_scheme="dark", device_scale_factor=2)
    phone.get_by_label("Task").first.fill("slip past the customs boat")
    load_dice(4, 9)
    phone.locator("button.row", has_text="Stealth").click()
    phone.locator("#result li").wait_for()
    keep(phone, "phone")
    page = visit(gm, "/", locale="en-GB")
    for name, url in (
        ("party", gm.url("party")),
        ("editor", gm.url("editor", wren)),
        ("call", gm.url("new_call")),
    ):
        page.goto(url)
        keep(page, name)


if __name__ == "__main__":
    sys.exit(pytest.main(["-q", __file__]))
