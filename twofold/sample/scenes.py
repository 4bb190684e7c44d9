"""The sample campaign's scenes: those that were played, a fight that is under way, and one that waits."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path

from campaigns.log.pen import Pen
from campaigns.pictures.covers import Cover
from campaigns.pictures.pins import Pin
from campaigns.pictures.services import store
from characters.aims import Aim
from characters.effects import Effect
from characters.models import ABILITY, HIDDEN, ITEM, Character
from characters.services import characters, conditions, rows
from characters.sheets import clean_line
from common.pictures import Sizes
from common.text import Edit
from rolls.services import calls, rolling
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.clocks import services as clocks
from scenes.maps import covering
from scenes.maps import services as maps
from scenes.services import extras, order, scenes, turns
from scenes.stage import stage_for
from story.drafts import NARRATOR
from story.services import post
from twofold.sample import story

Crew = list[tuple[Pen, Character]]

LIGHT = Path(__file__).with_name("light.webp")
BOATHOUSE = Path(__file__).with_name("boathouse.webp")
OIL_STORE = Cover(0.25, 0.11, 0.345, 0.185)
CREWS_PLACES = ((0.45, 0.52), (0.34, 0.63), (0.15, 0.635), (0.33, 0.47))
# The villain, three wreckers and the lookout.
FOES_PLACES = ((0.77, 0.37), (0.56, 0.47), (0.63, 0.58), (0.45, 0.385), (0.92, 0.46))
VILLAIN = "Captain Vhey: Blades d10+d12, Athletics d8+d10, Notice d8+d10, Might 4, Health 14/14"
VILLAIN += ", Cutlass (Blades 1d6), Difficulty 4"
WRECKERS = "Wrecker ×3: Blades 2d8, Might 3, Health 5/5, Hook (Blades 1d4)"
LOOKOUT = "Lookout: Notice 2d10, Bows d8+d10, Health 4/4, Bow (Bows 1d6)"
BELL_RINGERS = "Bell ringer ×2: Blades d6+d8, Notice 2d8, Health 4/4"
THE_CHAPEL = (
    "The tide is in the aisle.\n\n> [!secret]\n> The cargo is in the vestry of [[The drowned chapel]]."
)


def play(gm: Pen, crew: Crew, beats: tuple[story.Beat, ...], npcs: list[Character]) -> Iterator[None]:
    """Play a part of the story, yielding between short steps.

    The story calls everyone by the first word of their name.
    """
    parts = {each.name.split()[0]: (pen, each) for pen, each in [*crew, *((gm, npc) for npc in npcs)]}
    for beat in beats:
        yield
        match beat:
            case story.Opening(title, words):
                scenes.start_scene(gm, scene=scenes.prepare_scene(gm, title=title, words=words).key)
            case story.Line(who, text, otherwise):
                pen, speaker = (gm, NARRATOR) if who == story.GM else (parts[who][0], parts[who][1].key)
                post(pen, text=otherwise if otherwise and _went_badly(gm) else text, character=speaker)
            case story.Try(who, rating, task, seen_by):
                pen, roller = parts[who]
                rolling.roll_rating(
                    pen, roller, roller.rows.get(name=rating), Terms(), Attempt(task, seen_by)
                )
            case story.Wrestle(who, against, task):
                sides = (calls.Side(parts[who][1].key, "Might"), calls.Side(parts[against][1].key, "Might"))
                calls.answer_all(gm, call=calls.start_contest(gm, sides=sides, attempt=Attempt(task)).key)
            case story.Routine(ratings):
                for rating, (pen, roller) in product(ratings, crew):
                    yield
                    for row in roller.rows.filter(name=rating):
                        rolling.roll_rating(pen, roller, row, Terms(2, "target", "5"), Attempt())


def _went_badly(gm: Pen) -> bool:
    """Whether the latest outcome in the log was anything but a critical, a success or a win."""
    return gm.campaign.entries.exclude(outcome="").latest("seq").outcome not in ("critical", "success", "win")


def _lay_the_map(gm: Pen, scene: str) -> None:
    """Give the fight a map with a covered room and a pin, and put its cast on it."""
    picture = store(gm.campaign, Sizes(page=BOATHOUSE.read_bytes(), full=b"")).key
    covering.add_cover(gm, picture=picture, cover=OIL_STORE)
    gull_point = gm.campaign.notes.get(title="Gull Point")
    covering.add_pin(gm, picture=picture, pin=Pin(0.83, 0.78, "note", gull_point.key))
    maps.set_map(gm, scene=scene, picture=picture, shown=True)
    everyone = [member.character for member in stage_for(gm.seat, scene).cast]
    crew = zip((each for each in everyone if each.seat_id), CREWS_PLACES, strict=False)
    foes = zip((each for each in everyone if not each.seat_id), FOES_PLACES, strict=False)
    for character, (x, y) in (*crew, *foes):
        maps.move(gm, scene=scene, character=character.key, x=x, y=y)


def prepare_last_scenes(gm: Pen, playing: Crew) -> Iterator[None]:
    """Prepare the scene that waits and start the fight, yielding between short steps."""
    crew = [character for _, character in playing]
    yield
    ringers = extras.from_line(gm.seat, BELL_RINGERS)
    scenes.prepare_scene(gm, title="Under the Belfry", words=THE_CHAPEL, joining=[*crew, ringers])
    [vhey] = characters.paste_npcs(gm, typed=VILLAIN)
    characters.edit_character(gm, key=vhey.key, edit=Edit("tags", "Wreckers"))
    keen = Effect(1, 0, ("Blades",), True)
    sabre = clean_line(ITEM, "Fine sabre", "Her brother’s.", "Gear", effect=keen, aim=Aim("Blades", "1d8+1"))
    rows.add_row(gm, character=crew[0].key, line=sabre)
    yield
    foes = [extras.from_line(gm.seat, WRECKERS, together=True), extras.from_line(gm.seat, LOOKOUT, HIDDEN)]
    words = "Wreckers hold [[Gull Point]], and the tide is turning."
    joining = [*crew, vhey, *foes]
    scene = scenes.prepare_scene(gm, title="The False Light", words=words, difficulty=3, joining=joining).key
    picture = store(gm.campaign, Sizes(page=LIGHT.read_bytes(), full=b""))
    scenes.edit_scene(gm, scene=scene, edit=Edit("picture", picture.key))
    yield
    scenes.start_scene(gm, scene=scene)
    characters.set_shown(gm, key=vhey.key)
    for name, segments, filled, hidden in (
        ("Clear the reef", "6", 4, False),
        ("The cutter arrives", "4", 2, True),
    ):
        clock = clocks.add_clock(gm, name=name, segments=segments, hidden=hidden, scene=scene)
        clocks.tick_clock(gm, key=clock.key, by=filled)
    yield
    _lay_the_map(gm, scene)
    yield
    order.roll_order(gm, scene=scene, kind=ABILITY, rating="Notice")
    yield
    second, third = gm.campaign.characters.filter(name__in=["Wrecker 2", "Wrecker 3"]).order_by("pk")
    for wounded, change in ((vhey, "-4"), (second, "-3"), (third, "-5"), (crew[1], "-5")):
        rows.change_tracker(gm, character=wounded.key, key=wounded.rows.get(name="Health").key, change=change)
    conditions.apply_offered(gm, character=crew[1].key, name="Wounded")
    turns.give_turn(gm, scene=scene, character=crew[0].key)
    yield from play(gm, playing, story.THE_FIGHT, [vhey])
    yield
