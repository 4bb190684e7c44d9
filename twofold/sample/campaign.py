"""The sample campaign: The False Light, played as far as its first fight, with its dice really thrown."""

from campaigns.access import Person
from campaigns.models import Campaign
from characters.models import ABILITY
from characters.services import conditions, rows
from scenes.services import cast, order, turns
from table.prep.cues import Kind
from twofold.adventures.shelf import adventure_named
from twofold.adventures.starting import start_adventure
from twofold.sample.table import Table

ADVENTURE = "the-false-light"
NAME = "The False Light (sample)"
ABOUT = "Three ships are wrecked, and a fourth is due. A sample: roll, edit and delete as you like."
PLACES = {
    "Wren": (0.35, 0.56),
    "Odo": (0.35, 0.73),
    "Zoë": (0.15, 0.62),
    "Marl": (0.48, 0.73),
    "Wrecker 1": (0.5, 0.5),
    "Wrecker 2": (0.61, 0.6),
}


def play_sample(*, user: Person) -> Campaign:
    """Make the sample campaign. Its GM plays Wren, and one hero is left for a friend to pick."""
    table = Table(start_adventure(user, adventure_named(ADVENTURE).zipped(), name=NAME, description=ABOUT))
    table.take_hero("Wren", for_gm=True)
    table.take_hero("Odo")
    table.take_hero("Zoë")
    table.show("How to play")
    table.press(Kind.CLOCK, "Midnight")
    _the_eel_pot(table)
    _the_marsh(table)
    table.end_session("A goat walks in", "The keeper is not ill, and [[Gull Point]] has moved a mile east.")
    _gull_point(table)
    return table.campaign


def _the_eel_pot(table: Table) -> None:
    table.press(Kind.SCENE, "The Eel Pot")
    table.press(Kind.QUOTE, "Nine at night")
    table.say("Zoë", "She is drinking water, where everyone can see it. “That goat has walked two miles.”")
    table.say("Wren", "She trades it half a pie for the paper.")
    table.show("The paper on the goat")
    table.press(Kind.QUOTE, "due at midnight")
    table.press(Kind.QUOTE, "A grey coat")
    for who in ("Wren", "Odo", "Zoë"):
        table.roll(who, "Notice", "size up the captain")
    if table.went_well():
        table.reveal("His cuff", to="Zoë")
    table.reveal("You trained Vhey", to="Odo")
    table.say("Odo", "/w He cannot look Vhey in the eye, so he looks at the goat.")
    table.say("Odo", "“A laundry list, Captain. She has eaten the shirts.” [[/r Talk # put the captain off]]")
    table.narrate(
        "Vhey laughs, and stays for another." if table.went_well() else "Vhey laughs, and leaves his drink."
    )
    table.roll("Wren", "Stealth", "pocket the oats", seen_by="gm")


def _the_marsh(table: Table) -> None:
    table.press(Kind.SCENE, "The marsh")
    table.press(Kind.QUOTE, "Two miles of mud")
    table.show("Gull Point")
    table.say("Odo", "“The wall is a very good wall. People walk on it and arrive.”")
    table.say("Zoë", "She is already in the boat. [[/r Sailing # run the Gut in the dark]]")
    if table.went_well():
        table.narrate("Reeds whip by on both sides. She never touches the mud, and never once looks.")
    else:
        table.narrate("The boat stops, and Odo does not. You wade the rest.")
        table.lose_time()
    table.roll_on("Out on the marsh")
    table.press(Kind.QUOTE, "The light goes out")
    table.reveal("the bearing you swore to", to="Zoë")
    table.say("Zoë", "“There,” she says, quite softly. “You both saw that. Say that you saw it.”")
    table.say("Odo", "/ooc What a place to stop. Same time next week?")


def _gull_point(table: Table) -> None:
    """Start the fight, and leave it on Wren's turn with a roll waiting."""
    table.press(Kind.SCENE, "Gull Point")
    scene = table.campaign.scene
    with table.step() as gm:
        for spare in ("Wrecker 3", "Wrecker 4"):
            cast.remove_member(gm, scene=scene, character=table.character(spare).key)
    table.put_on_map(PLACES)
    table.press(Kind.QUOTE, "Tar, wet rope")
    table.say("Odo", "He walks straight up the slip. “In the name of the Revenue,” he says. “Retired.”")
    table.say("Marl", "“And who’ll mend the wall, then? You?” She swings the boathook.")
    table.lose_time()
    with table.step() as gm:
        odo = table.character("Odo")
        rows.change_tracker(gm, character=odo.key, key=odo.rows.get(name="Health").key, change="-3")
        conditions.apply_offered(gm, character=odo.key, name="Shaken")
        order.roll_order(gm, scene=scene, kind=ABILITY, rating="Notice")
    table.attack("Zoë", "Sling", "Wrecker 2")
    table.attack("Wrecker 1", "Eel spear", "Wren")
    with table.step() as gm:
        turns.give_turn(gm, scene=scene, character=table.character("Wren").key)
    table.narrate("The kicking behind the far door has stopped, to listen. Wren, it’s you.")
    table.ask(("Wren", "Odo"), "Notice", "spot who has the key")
