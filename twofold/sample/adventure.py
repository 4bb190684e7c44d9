"""The sample campaign's prep: a short adventure with each kind of line that runs at the table."""

from campaigns.log.pen import Pen
from table.prep.places import Place, remember
from world.services import add_note

TITLE = "Low water"
TEXT = """## 1. The Eel Pot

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


def add_adventure(gm: Pen) -> None:
    """Add the adventure, and open the GM's prep at it."""
    note = add_note(gm, title=TITLE, body=TEXT.replace("CHART", gm.campaign.cover), tags=["Adventures"])
    remember(gm.seat, Place(f"notes/{note.key}/"))
