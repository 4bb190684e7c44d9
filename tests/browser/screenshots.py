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
    from campaigns.services.invites import create_invite
    from rolls.terms import Terms
    from tests.cast import Member
    from tests.factories import UserFactory
    from twofold.adventures.shelf import adventure_named
    from twofold.adventures.starting import start_adventure
    from twofold.sample.campaign import play_sample

    random.seed(3)
    monkeypatch.setattr("rolls.dice.secrets", SimpleNamespace(randbelow=random.randrange))
    user = UserFactory(name="Mara")
    campaign = play_sample(user=user)
    campaign.refresh_from_db()
    gm = Member(user, campaign.key)
    gm.post("edit_setting", field="name", value="The False Light")
    (wren, _, zoe) = campaign.characters.order_by("pk")[:3]
    zoe.seat.user = UserFactory()
    zoe.seat.save()
    player = Member(zoe.seat.user, campaign.key)
    for mark in (*wren.marks.all(), *zoe.marks.all()):
        gm.post("clear_mark", mark.character, mark.seq)
    campaign.refresh_from_db()
    load_dice(7, 4, 4, 4, 4, 9)
    gm.post("answer_all", campaign.calls.last())
    player.post("say", text="Zoë fits another stone to her sling.", character=zoe.key)
    gm.roll(wren, "Blades", Terms(2), task="cut the key from her belt")
    IMAGES.mkdir(exist_ok=True)
    keep(visit(gm, gm.url("table"), locale="en-GB", viewport={"width": 1366, "height": 768}), "table")
    gm.post("give_turn", campaign.scene, zoe)
    look = {"viewport": {"width": 390, "height": 844}, "color_scheme": "dark", "device_scale_factor": 2}
    phone = visit(player, player.url("table"), **look)
    phone.get_by_label("Task").first.fill("hold the boat steady")
    load_dice(4, 9)
    phone.locator("#sheet button.row[name=row]", has_text="Sailing").click()
    phone.locator("#result li").wait_for()
    keep(phone, "phone")
    fresh = start_adventure(user, adventure_named("the-false-light").zipped())
    invite = Member(user, fresh.campaign.key).do(create_invite, role="player")
    guest = visit(None, f"/join/{invite.code}/", **look | {"color_scheme": "light"})
    guest.get_by_role("radio", name="Odo").check()
    keep(guest, "invite")
    keep(visit(gm, gm.url("editor", wren), locale="en-GB"), "editor")


if __name__ == "__main__":
    sys.exit(pytest.main(["-q", __file__]))
