"""Conditions, items and face-only NPCs."""

from characters.effects import Effect
from characters.services import conditions, items, rows
from characters.services.characters import set_shown
from characters.sheets import clean_line
from rolls.services.rolling import Attempt, roll_item
from tests.rooms import Route, gets

ROUTES = {
    **gets("owner", "conditions row_menu"),
    "add_condition": Route("owner", {"name": "Shaken"}),
    # The furnished row is a tracker.
    "set_effect": Route("owner", {"steps": 1}, 422),
    "set_aim": Route("owner", {"rating": "Stealth"}, 422),
    "give_item": Route("owner", {}, 422),
    "forget_condition": Route("gm", {"name": "Soaked"}),
    "remember_condition": Route("gm", {}, 404),
}


def furnish(world):
    table = world.table
    soaked = clean_line("condition", "Soaked", effect=Effect(steps=-1))
    sabre = clean_line("item", "Fine sabre", "Deals 2d6", effect=Effect(1, 0, ("Blades",), True))
    world.villain = table.npc("Captain Vhey: Blades d8+d10, Might 4, Health 9/9")
    table.gm.do(set_shown, key=world.villain.key)
    for character in (table.wren, world.villain):
        table.gm.do(conditions.apply_new, character=character.key, line=soaked)
    key = table.gm.do(rows.add_row, character=table.wren.key, line=sabre).key
    table.player.do(roll_item, character=table.wren.key, row=key, dice="2d6", attempt=Attempt())


def plant(world, marker):
    """Everything on a face-only NPC's sheet changes, and a hidden NPC gets a new condition and a gift."""
    table = world.table
    villain = world.villain
    gm = table.gm
    spy = table.npc("Spy")
    for field in ("concept", "tags", "notes"):
        gm.post("edit_character", villain, field=field, value=marker)
    for kind in ("ability", "attribute", "tracker"):
        gm.do(rows.add_row, character=villain.key, line=clean_line(kind, marker, heading=marker))
    gm.post("adjust_tracker", villain, villain.rows.get(name="Health"), by=-4)
    gm.post("award", character=[villain.key], count=2)
    charm = clean_line("item", marker, marker, quantity=2, effect=Effect(1, 1, (), False))
    key = gm.do(rows.add_row, character=villain.key, line=charm).key
    gm.do(items.switch, character=villain.key, key=key, on=True)
    gm.do(items.give, character=villain.key, key=key, to=spy.key, quantity=1)
    curse = clean_line("condition", marker, effect=Effect(-1), ends_with_scene=True)
    gm.do(conditions.apply_new, character=spy.key, line=curse)


def reads(world):
    villain = world.villain.key
    odo = world.table.odo.key
    pages = ("sheet", "editor", "print_character", "export_character", "conditions")
    follows = "+".join(f"{part}:{villain}" for part in ("sheet", "editor"))
    return [
        *(world.url(name, character=villain) for name in pages),
        *(f"{world.url(name)}?character={villain}" for name in ("history", "luck", "log_csv")),
        f"{world.url('news')}?after=0&follows={follows}",
        world.url("conditions", character=odo),
        f"/api/characters/{world.table.key}{villain}",
    ]
