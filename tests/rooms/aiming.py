"""Aimed rolls, their results, and help."""

from characters.services.characters import set_shown
from rolls.aiming.rolling import aim
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.services import cast
from tests.rooms import Route

ROUTES = {
    "aim": Route("owner", {"with": "ability:Stealth", "audience": "table"}),
    "help_friend": Route("owner", {}),
    "explain_result": Route("spectator"),
    # The furnished roll is not aimed.
    "change_impact": Route("gm", None, 409),
    "apply_impact": Route("gm", {}, 409),
}
SURE = Terms(mode="target", against="1")


def furnish(world):
    table = world.table
    world.sent |= {"rollers": table.wren.key, "toward": table.odo.key}
    world.brute = table.npc("Brute: Might 3, Health 900/900, Club (Might 1d4)")
    table.gm.do(set_shown, key=world.brute.key)
    hit(table.gm, world.brute, world.brute, "Club")


def hit(gm, roller, foe, item):
    aimed = {"characters": [roller.key], "toward": foe.key, "item": item}
    return gm.do(aim, **aimed, attempt=Attempt(), terms=SURE)[0]


def plant(world, marker):
    """A hidden NPC hits a shown one and is hit back, and the GM applies the hit on the hidden one."""
    table = world.table
    gm = table.gm
    lurker = table.npc(
        f"{marker} lurker: Might 3, {marker} 5/5, {marker} (Might 1d6), Difficulty 4, Target 9"
    )
    gm.do(cast.add_to_cast, scene=world.values["scene"], joining=[lurker])
    hit(gm, lurker, world.brute, marker)
    gm.post("apply_impact", hit(gm, world.brute, lurker, "Club").seq)
    return {"toward": lurker.key}
