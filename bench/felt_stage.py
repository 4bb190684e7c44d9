"""`python -m bench.felt_stage` starts a fight in a generated campaign and at more tables, and prints keys."""

import json
import os
from typing import Any

import django

TABLES = 30
NPCS = 60
OPPONENTS = 6
STATS = "Blades d8+d10, Notice 2d8, Might 3+h, Health 9/9"
SECTION = """## {number}. The boathouse

> Tar, wet rope, and a lamp that someone has just blown out.

The way leads on to [[{other}]]. The door is barred: Might >= 5 breaks it, or Notice vs 2 finds the slipway.

Wrecker x3: Blades 2d8, Health 5/5
Clock: The roof catches, 6

> [!secret]
> The keeper is locked in his own oil store, and is fed well.

"""


def stage() -> list[dict[str, Any]]:
    # Models can be imported only once Django is set up.
    from bench.campaign import Game
    from campaigns.log.pen import writing
    from campaigns.models import Campaign, Role
    from characters.models import TRACKER
    from characters.services import characters, rows
    from characters.sheets import clean_line
    from common import db
    from scenes.clocks.services import add_clock
    from scenes.services import cast, scenes, turns
    from world.services import add_note

    def fight(campaign: Campaign, npcs: int) -> dict[str, Any]:
        with writing(campaign.seats.get(role=Role.GM).user, campaign.key, Role.GM) as gm:
            party = cast.party(gm)
            for each in party:
                health = rows.add_row(gm, character=each.key, line=clean_line(TRACKER, "Health", "50/99"))
                # Only a sheet's first tracker is in view on a phone.
                for _ in range(each.rows.filter(kind=TRACKER).count() - 1):
                    rows.move_row(gm, character=each.key, key=health.key, up=True)
            typed = "\n".join(f"Wrecker no. {n}: {STATS}" for n in range(npcs))
            foes = characters.paste_npcs(gm, typed=typed)[:OPPONENTS]
            scene = scenes.prepare_scene(gm, title="The False Light", joining=[*party, *foes]).key
            scenes.start_scene(gm, scene=scene)
            for foe in foes:
                characters.set_shown(gm, key=foe.key)
            turns.next_turn(gm, scene=scene)
            clock = add_clock(gm, name="Clear the reef", segments="12", scene=scene).key
            for title, other in (("North shore", "South shore"), ("South shore", "North shore")):
                body = "".join(SECTION.format(number=number, other=other) for number in range(1, 6))
                note = add_note(gm, title=title, body=body, audience="table").key
        sheets = [{"key": each.key, "rows": dict(each.rows.values_list("name", "key"))} for each in party]
        return {"campaign": campaign.key, "scene": scene, "clock": clock, "note": note, "sheets": sheets}

    staged = [fight(Campaign.objects.earliest("pk"), NPCS)]
    for seed in range(1, TABLES):
        with db.atomic():
            campaign = Game(seed).campaign
        staged.append(fight(campaign, OPPONENTS))
    return staged


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "twofold.settings")
    django.setup()
    print(json.dumps(stage()))
