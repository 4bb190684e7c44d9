"""The sample campaign, made by really playing three game sessions."""

from collections.abc import Iterator

from campaigns.access import Person
from campaigns.kinds import Joined
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Role, Seat
from campaigns.services import campaigns, sessions
from characters.access import rows_of
from characters.models import ABILITY, ATTRIBUTE, ITEM, TRACKER, Character
from characters.services import advances, characters, rows, template
from characters.sheets import clean_line, clean_sheet
from characters.shorthand import read_lines
from common import db
from common.text import Edit
from rolls.services import calls
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from rules.notation import parse_score
from scenes.services.scenes import end_scene
from twofold.sample import adventure, scenes, story, world

CREW = (
    (
        "Wren Ashdown",
        "Smuggler",
        "Stealth d8+d10, Sailing d10+d12, Blades d8+d12, Lockpicking 2d10, Etiquette d6+d8, "
        "Might 3+h, Wits 2+1, Health 7/9, Silver 34",
    ),
    (
        "Odo Brack",
        "Retired customs officer",
        "Notice d10+d12, Etiquette 2d10, Blades 2d8, Stealth 2d6, Might 3 B, Wits 4 B, Health 8/8, "
        "Brandy (Etiquette heals 1d4)",
    ),
    (
        "Zoë Núñez",
        "Marsh pilot",
        "Sailing 2d12, Notice d8+d10, Stealth d8+d12, Bows d8+d10, Might 2+1, Wits 3+h, Health 6/6, "
        "Sling (Bows 1d4), Net (Sailing, Tangled)",
    ),
)
OTHERS = (
    "The Heron: Sailing 2d10, Hull 6 C, Guns 2+h C, Timbers 12/12\n"
    "Deckhand: Blades d8+d10, Might 3, Wits 2, Health 5/5\n"
    "Revenue cutter: Sailing d8+d10, Hull 7 C, Guns 3 C"
)
EVENINGS = (
    ("Low Tide", "The crew took on forty casks of something that ticks."),
    (
        "Lanterns in the Reeds",
        "A false light nearly had the *Heron* on the mud. Odo knew the voice behind it.",
    ),
    ("The Customs House", ""),
)


def start_sample(*, user: Person) -> Seat:
    """Create the sample campaign, still empty, and return its GM's seat."""
    about = "Smugglers on a drowned coast. A sample: roll, edit and delete as you like."
    return campaigns.create_campaign(user=user, name="The Salt Marches", description=about)


def play_sample(*, user: Person) -> Campaign:
    """Create the sample campaign and fill it."""
    return fill_sample(start_sample(user=user))


def fill_sample(seat: Seat) -> Campaign:
    """Play the sample's game sessions, with a transaction for each step so that other tables keep rolling."""
    steps = _steps(Pen(seat))
    finished = False
    while not finished:
        with db.atomic():
            seat.campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
            finished = next(steps, True) is not None
    return seat.campaign


def _steps(gm: Pen) -> Iterator[None]:
    """Play out the sample campaign, yielding between steps."""
    crew = _gather_crew(gm)
    keys = [character.key for _, character in crew]
    yield
    heron, deckhand, _ = characters.paste_npcs(gm, typed=OTHERS)
    for shown in (heron, deckhand):
        characters.set_hidden(gm, key=shown.key, hidden=False)
    yield from world.build_world(gm)
    for number, (title, summary) in enumerate(EVENINGS, 1):
        yield
        order = calls.call_for(
            gm, characters=keys, kind=ATTRIBUTE, rating="Wits", terms=Terms(), attempt=Attempt()
        )
        calls.answer_all(gm, call=order.key)
        sessions.edit_session(gm, number=number, edit=Edit("title", title))
        yield
        world.play_evening(gm, number)
        yield from scenes.play(gm, crew, story.EVENINGS[number - 1], [deckhand])
        if summary:
            _wrap_up(gm, crew, number, summary)
    yield from scenes.prepare_last_scenes(gm, crew)
    adventure.add_adventure(gm)
    yield
    calls.call_for(gm, characters=keys[:2], kind=ABILITY, rating="Notice", terms=Terms(3), attempt=Attempt())


def _gather_crew(gm: Pen) -> list[tuple[Pen, Character]]:
    """Make the players' characters.

    The first character is the GM's own; the others sit in empty seats that friends can take.
    """
    template.use_starter(gm, name="Fantasy")
    crew: list[tuple[Pen, Character]] = []
    for name, concept, typed in CREW:
        pen = gm
        if crew:
            pen = Pen(gm.campaign.seats.create(name=f"{name.split()[0]}’s player", role=Role.PLAYER.value))
            pen.append(Joined(seat=pen.seat.key, role="player", old_seat=False))
        read = read_lines(typed, bare_number=TRACKER)
        lines = [line._replace(heading="Gear") if line.kind == ITEM else line for line in read]
        lines.append(clean_line(ITEM, "Oilskin coat", "Keeps the powder dry.", "Gear"))
        crew.append(
            (pen, characters.add_characters(pen, sheets=[clean_sheet(name, concept, lines=lines)])[0])
        )
    return crew


def _wrap_up(gm: Pen, crew: list[tuple[Pen, Character]], number: int, summary: str) -> None:
    """End a game session, with an advance for everyone, one raised rating and a summary."""
    advances.award(gm, characters=[character.key for _, character in crew], count=1)
    pen, character = crew[number]
    might = next(row for row in rows_of(character) if row.name == "Might")
    raised = Edit("value", str(parse_score(might.value).step(1)))
    rows.edit_row(pen, character=character.key, key=might.key, edit=raised)
    sessions.edit_session(gm, number=number, edit=Edit("summary", summary))
    end_scene(gm, scene=gm.campaign.scene)
    sessions.end_session(gm)
