"""What tests need beyond the sample campaign, which has only 2dX."""

from campaigns.log.pen import Pen
from campaigns.models import Role
from campaigns.services.campaigns import change_setting
from characters.effects import Effect
from characters.models import ATTRIBUTE, ITEM
from characters.services import characters, rows
from characters.sheets import clean_line
from common import db
from common.text import Edit
from rolls.services import calls, rolling
from rolls.terms import Terms
from scenes.clocks.services import add_clock
from scenes.services import extras, scenes
from twofold.adventures.shelf import adventure_named
from twofold.sample.campaign import ADVENTURE, play_sample
from world.services import add_note

CHART = adventure_named(ADVENTURE).folder / "Pictures" / "chart.webp"
SHIPS = "The Heron: Sailing 2d10, Hull 6 C, Guns 2+h C, Timbers 12/12\nRevenue cutter: Hull 7 C, Guns 3 C"
# Each kind of line that runs at the table. CHART stands for a picture's key.
PREP = """## 1. The Eel Pot

> The talk stops when you come in, and starts again lower.

[[Captain Vhey]] buys the first round. Notice vs 3 spots lamp oil on his cuff. A coin buys one of the \
[[Harbour rumours]], and [[/r Haggle vs 2 # the price of a boat]] a way out.

![A chart of the coast](picture:CHART)

- [ ] Who lit the lantern?
- [ ] Odo owes the ferryman

## 2. The boathouse

> Tar, wet rope, and a lamp that someone has just blown out.

The door is barred: Might >= 5 breaks it, or Stealth vs 2 finds the slipway.

Eel fisher x3: Blades 2d8, Health 5/5, Hook (Blades 1d4)
Clock: The roof catches, 6

> [!secret]
> The keeper of [[Gull Point]] is locked in his own oil store, and is fed well.

### Salvage

| d4 | Under the nets |
|---|---|
| 1-2 | A cask of lamp oil |
| 3 | A bell with no clapper |
| 4 | [[The grey coat]] |

## 3. The stair

> A hundred and twelve steps, and the light turning above you.

> [!secret]
> The sergeant: Blades d10+d12, Health 12/12, Difficulty 3
"""


def play_both_games(user):
    """The sample, with d2's sheets and rolls too, an effect, a journal and a scene that waits."""
    campaign = play_sample(user=user)
    with db.atomic():
        gm = Pen(campaign.seats.get(role=Role.GM))
        change_setting(gm, edit=Edit("rules", "both"))
        heroes = list(campaign.characters.exclude(seat=None).order_by("pk"))
        for hero, might, wits in zip(heroes, ("3+h", "3", "2+1"), ("2+1", "4", "3+h"), strict=True):
            for name, score in (("Might", might), ("Wits", wits)):
                rows.add_row(gm, character=hero.key, line=clean_line(ATTRIBUTE, name, score))
        oilskin = clean_line(
            ITEM, "Oilskin", "Her brother’s.", "Gear", effect=Effect(1, 0, ("Sailing",), True)
        )
        rows.add_row(gm, character=heroes[0].key, line=oilskin)
        heron, _ = characters.paste_npcs(gm, typed=SHIPS)
        characters.set_hidden(gm, key=heron.key, hidden=False)

        keys = [hero.key for hero in heroes]
        attempt = rolling.Attempt()
        order = calls.call_for(
            gm, characters=keys, kind=ATTRIBUTE, rating="Wits", terms=Terms(), attempt=attempt
        )
        contest = calls.start_contest(
            gm, sides=[calls.Side(key, "Might") for key in keys[1:]], attempt=attempt
        )
        for call in (order, contest):
            calls.answer_all(gm, call=call.key)
        rolling.roll_rating(gm, heron, heron.rows.get(name="Hull"), Terms(2, "target", "8 C"), attempt)

        add_clock(gm, name="The cutter arrives", segments="4", hidden=True, scene=campaign.scene)
        ringers = extras.from_line(gm.seat, "Bell ringer ×2: Blades d6+d8, Might 3, Health 4/4")
        scenes.prepare_scene(gm, title="Low water", words="Mud.\n\n> [!secret]\n> Eels.", joining=[ringers])
        add_note(gm, title="Low water", body=PREP.replace("CHART", campaign.cover))
        player = Pen(campaign.seats.filter(role=Role.PLAYER).last())
        add_note(player, title="The Heron’s log", body="Lights do not move. Do they?", audience="table")
    return campaign
