"""`python -m tests.frozen.make NAME` freezes a small site and its log, as this release writes them.

Every later release must open them, so add a pair when a format changes, and never remake an old one.
"""

import lzma
import os
import sys
import tempfile
from io import BytesIO
from pathlib import Path

import django
from PIL import Image

HERE = Path(__file__).parent


def play():
    """Returns the GM's seat."""
    from campaigns.access import seat_in
    from campaigns.log.pen import writing
    from characters.services import portraits
    from common.pictures import read_picture
    from rolls.services import mistakes, rolling
    from tests.factories import UserFactory
    from twofold.sample import play_sample

    user = UserFactory(name="Mara")
    campaign = play_sample(user=user)
    Image.new("RGB", (8, 8), "teal").save(picture := BytesIO(), "PNG")
    with writing(user, campaign.key) as pen:

        def roll(seen_by="table"):
            attempt = rolling.Attempt("Zoë’s long shot 🎲", seen_by)
            return rolling.roll_typed(pen, notation="d8+d10 vs 2", attempt=attempt).seq

        mistakes.void_roll(pen, seq=roll(), reason="The wrong dice")
        mistakes.rejudge_roll(pen, seq=roll(), meant="3")
        mistakes.reveal_roll(pen, seq=roll("gm"))
        mistakes.strike_words(pen, seq=roll())
        wren = campaign.characters.get(name="Wren Ashdown")
        portraits.set_portrait(pen, key=wren.key, **read_picture(picture.getvalue())._asdict())
    return seat_in(user, campaign.key)


def freeze(folder, data):
    from django.core.management import call_command

    from campaigns.log.export import as_lines, chain
    from campaigns.log.format import fingerprint
    from twofold.backups.files import back_up

    call_command("migrate", verbosity=0)
    seat = play()
    back_up(data / "frozen")
    folder.mkdir()
    (folder / "site.sqlite3.xz").write_bytes(lzma.compress((data / "frozen").read_bytes()))
    (folder / "log.jsonl.xz").write_bytes(lzma.compress(b"".join(map(as_lines, chain(seat)))))
    (folder / "fingerprint.txt").write_text(fingerprint(seat.campaign.seq, seat.campaign.head) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2 or (HERE / sys.argv[1]).exists():
        sys.exit("Give a new name, such as the release's number.")
    with tempfile.TemporaryDirectory() as data:
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(DJANGO_SETTINGS_MODULE="twofold.settings", TWOFOLD_DATA_DIR=data)
        django.setup()
        freeze(HERE / sys.argv[1], Path(data))
