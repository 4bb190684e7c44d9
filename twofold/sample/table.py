"""A table at which nobody sits, for playing an adventure through the services that people use."""

from collections.abc import Iterator
from contextlib import contextmanager

from campaigns.kinds import Joined
from campaigns.log.format import TABLE
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Role, Seat
from campaigns.services import sessions
from characters.models import ABILITY, Character
from common import db
from common.text import Edit
from rolls.aiming.applying import apply_impact
from rolls.aiming.impacts import SUCCESSES
from rolls.aiming.rolling import aim
from rolls.services import calls
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from scenes.clocks.services import tick_clock
from scenes.maps import services as maps
from scenes.services import scenes
from story.drafts import NARRATOR
from story.revealing import reveal
from story.services import post
from table.prep.cues import Kind
from table.prep.places import Place, remember, remembered
from table.prep.script import Script
from table.prep.services import use_line
from world.heroes.reading import heroes_in
from world.heroes.services import take_hero
from world.reveals.keys import keyed_secrets
from world.services import change_note, show_note
from world.tables.finding import Part
from world.tables.services import roll_part


class Table:
    """A campaign that has just started an adventure. Heroes and NPCs go by the start of their names."""

    def __init__(self, seat: Seat) -> None:
        self.campaign = seat.campaign
        self.gm = Pen(seat)
        self.players: dict[str, Pen] = {}
        self.place = remembered(seat)
        self.script = Script(seat, self.place.source_for(seat))
        self.cues, _ = self.script.cues_in((0, len(self.script.text)))

    @contextmanager
    def step(self) -> Iterator[Pen]:
        """Give the GM's pen for one short transaction, so that other tables keep rolling."""
        with db.atomic():
            self.campaign.refresh_from_db(from_queryset=Campaign.objects.select_for_update(no_key=True))
            yield self.gm

    def character(self, who: str) -> Character:
        return self.campaign.characters.get(name__startswith=who)

    def pen_of(self, who: str) -> Pen:
        return self.players.get(who, self.gm)

    def take_hero(self, who: str, *, for_gm: bool = False) -> None:
        """Give a hero to the GM, or to a new empty seat that a friend can take."""
        [hero] = (each for each in heroes_in(self.campaign) if each.name.startswith(who))
        with self.step():
            if not for_gm:
                seat = self.campaign.seats.create(name=f"{who}’s player", role=Role.PLAYER.value)
                self.players[who] = Pen(seat)
                self.players[who].append(Joined(seat=seat.key, role="player", old_seat=False))
            take_hero(self.pen_of(who), key=hero.key)

    def press(self, kind: Kind, words: str) -> None:
        """Use the line of the adventure that has these words, and keep the GM's prep open at it."""
        [cue] = (each for each in self.cues if each.kind is kind and words in each.words)
        place = Place(self.place.address, cue.under)
        with self.step() as gm:
            use_line(gm, place=place, line=cue.line)
            remember(gm.seat, place)

    def show(self, title: str) -> None:
        """Show everyone a note."""
        with self.step() as gm:
            key = self.campaign.notes.get(title=title).key
            change_note(gm, key=key, audience=TABLE)
            show_note(gm, key=key)

    def reveal(self, words: str, to: str = "") -> None:
        """Reveal the adventure's secret that has these words to a hero's player, or else to all."""
        [secret] = (each for each in keyed_secrets(self.script.text) if words in each.words)
        reader = self.players[to].seat.key if to else TABLE
        with self.step() as gm:
            reveal(gm, note=self.script.source.key, secret=secret.key, to=[reader])

    def say(self, who: str, text: str) -> None:
        with self.step():
            post(self.pen_of(who), text=text, character=self.character(who).key)

    def narrate(self, text: str) -> None:
        with self.step() as gm:
            post(gm, text=text, character=NARRATOR)

    def went_well(self) -> bool:
        """Whether the latest roll succeeded."""
        return self.campaign.entries.exclude(outcome="").latest("seq").outcome in SUCCESSES

    def roll(self, who: str, ability: str, task: str, seen_by: str = TABLE) -> None:
        with self.step():
            attempt = Attempt(task, seen_by)
            aim(self.pen_of(who), characters=[self.character(who).key], rating=ability, attempt=attempt)

    def roll_on(self, title: str) -> None:
        """Roll on the table in a note."""
        with self.step() as gm:
            roll_part(gm, part=Part(self.campaign.notes.get(title=title).key, ""))

    def attack(self, who: str, item: str, whom: str) -> None:
        """Aim an item at someone, and apply a hit."""
        with self.step() as gm:
            roller, foe = self.character(who).key, self.character(whom).key
            [roll] = aim(self.pen_of(who), characters=[roller], item=item, toward=foe, attempt=Attempt())
            if roll.outcome in SUCCESSES:
                apply_impact(gm, seq=roll.seq)

    def ask(self, heroes: tuple[str, ...], ability: str, task: str) -> None:
        """Ask for a roll, and leave it waiting."""
        with self.step() as gm:
            keys = [self.character(who).key for who in heroes]
            calls.call_for(
                gm, characters=keys, kind=ABILITY, rating=ability, terms=Terms(2), attempt=Attempt(task)
            )

    def lose_time(self) -> None:
        """Fill a segment of the clock that outlasts the scenes."""
        with self.step() as gm:
            tick_clock(gm, key=self.campaign.clocks.get(scene="").key, by=1)

    def put_on_map(self, places: dict[str, tuple[float, float]]) -> None:
        with self.step() as gm:
            for who, (x, y) in places.items():
                maps.move(gm, scene=self.campaign.scene, character=self.character(who).key, x=x, y=y)

    def end_session(self, title: str, summary: str) -> None:
        """End the first game session and its scene."""
        with self.step() as gm:
            for edit in (Edit("title", title), Edit("summary", summary)):
                sessions.edit_session(gm, number=1, edit=edit)
            scenes.end_scene(gm, scene=self.campaign.scene)
            sessions.end_session(gm)
