from scenes.services import cast, extras, scenes, turns
from tests.rooms import Route, gets

ROUTES = {
    **gets("spectator", "scenes scene"),
    "cast_choices": Route("gm"),
    "new_scene": Route("gm", {"title": "The vault"}),
    "edit_scene": Route("gm", {"field": "target", "value": "5"}),
    **dict.fromkeys(
        ("start_scene", "end_scene", "restore_scene", "stop_turns", "give_turn", "remove_member"),
        Route("gm", {}),
    ),
    **dict.fromkeys(
        ("remove_scene", "clear_beaten", "restore_cast", "undo_ending"), Route("gm", {}, refusal=409)
    ),
    "add_to_cast": Route("gm", {"line": "Wrecker x2", "copies": "", "party": ""}, refusal=409),
    "next_turn": Route("owner", {}),
    "previous_turn": Route("gm", {"seen": "late"}),
    "roll_order": Route("gm", {"rating": "ability:Notice"}),
    "move_member": Route("gm", {"by": "1", "before": ""}),
    "mark_down": Route("gm", {"down": "1"}),
    "group_member": Route("gm", {"together": ""}),
}


def furnish(world):
    table = world.table
    gm = world.table.gm
    wreckers = extras.from_line(gm.seat, "Wrecker ×2: Blades 2d8, Health 5/5")
    joining = [table.wren, table.odo, wreckers]
    scene = gm.do(scenes.prepare_scene, title="The False Light", words="The tide turns.", joining=joining)
    gm.do(scenes.start_scene, scene=scene.key)
    gm.do(turns.next_turn, scene=scene.key)
    world.values |= {"scene": scene.key, "first": table.last.seq, "last": table.last.seq}


def plant(world, marker):
    gm = world.table.gm
    live = world.values["scene"]
    waiting = extras.from_line(gm.seat, f"{marker} guard ×2: {marker} 2d8")
    prepared = gm.do(scenes.prepare_scene, title=marker, words=marker, joining=[world.table.wren, waiting])
    gm.post("edit_scene", prepared, field="difficulty", value="4")
    gm.post("edit_scene", live, field="words", value=f"The tide turns.\n\n> [!secret]\n> {marker}")
    lurking = extras.from_line(gm.seat, f"{marker} lookout ×3: Health 1/1", "hidden")
    first, second, third = (each.character for each in gm.do(cast.add_to_cast, scene=live, joining=[lurking]))
    gm.post("move_member", live, first, before=world.table.odo.key)
    gm.post("mark_down", live, second, down="1")
    gm.post("remove_member", live, third)
    gm.post("give_turn", live, first)
    original = world.table.npc(f"{marker} assassin: Blades 2d8")
    gm.post("add_to_cast", live, line=f"{marker} assassin x2")
    gm.post("add_to_cast", live, character=original.key, copies="2")
    return {"scene": prepared.key}


def reads(world):
    history = f"{world.url('history')}?scene={world.values['scene']}"
    return [f"/api/campaigns/{world.table.key}/scene", history]
