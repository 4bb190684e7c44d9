"""The prep pane, and what its lines do."""

from urllib.parse import urlencode

from table.prep.cues import Kind
from table.prep.places import Place
from table.prep.script import Script
from table.prep.services import prepare_from, use_line
from tests.rooms import Route, gets
from world.services import add_note

ROUTES = {
    **gets("spectator", "prep_pane"),
    **gets("gm", "prep_choices prep_editor"),
    "prep_bookmark": Route("gm", {"open": "notes/", "part": ""}),
    "paste_prep": Route("gm", {"title": "", "text": "# The quay"}),
    "prep_hints": Route("gm", {"text": "Clock: Soon"}),
    "use_line": Route("gm", {"open": "", "part": "", "line": "", "after": ""}, refusal=404),
    "tick_thread": Route("gm", {"field": "none", "value": "on"}, refusal=409),
    "save_scene": Route("gm", {"title": "Changed", "text": "New", "picture": ""}),
}


def plant(world, marker):
    gm = world.table.gm
    lines = f"{marker} x2: Blades 2d8\nClock: {marker}, 4"
    secret = f"> [!secret]\n> {marker} spy: Blades 2d8\n> Clock: {marker}, 6"
    note = gm.do(add_note, title=marker, body=f"## {marker}\n\n> {marker}\n\n{lines}\n\n## Later\n\n{secret}")
    gm.do(prepare_from, note=note.key, heading=marker)
    place = Place(f"notes/{note.key}/", "at-later")
    script = Script(gm.seat, note)
    for cue in script.cues_in((0, len(note.text)))[0]:
        if cue.secret and cue.kind in (Kind.OPPONENTS, Kind.CLOCK):
            gm.do(use_line, place=place, line=cue.line)
    gm.post("prep_bookmark", **place.choices)


def reads(world):
    values = world.values
    notes = [values["note"], world.journal.key, world.clue.key]
    places = ["notes/", *(f"notes/{key}/" for key in notes), f"scenes/{values['scene']}/"]
    places += [f"characters/{character.key}/" for character in (world.table.wren, world.table.odo)]
    asked = [urlencode({"open": place}) for place in places]
    return [
        *(f"{world.url('prep_pane')}?{query}" for query in asked),
        *(
            f"{world.url('news')}?{urlencode({'after': 0, 'follows': f'prep?{query}'})}"
            for query in asked[1:3]
        ),
    ]
