"""A seeded campaign: a GM, six players with 40 ratings each, both rule sets and some hidden rolls."""

import random
from datetime import UTC, datetime, timedelta
from unittest import mock

from django.contrib.auth.hashers import make_password
from django.test import override_settings

from campaigns.kinds import Joined
from campaigns.log.pen import Pen
from campaigns.models import Campaign, Entry
from campaigns.services import campaigns, sessions
from characters.access import rows_of
from characters.models import ABILITY, ATTRIBUTE, TRACKER
from characters.services import advances, characters, rows
from characters.sheets import Sheet, clean_line, clean_sheet
from common import db
from common.text import Edit, name_key
from rolls.kinds import Rolled
from rolls.services import calls, mistakes
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from rules.results import judge, throw
from rules.twodx import ABILITIES
from story import services as posts
from twofold.accounts.models import User

PASSWORD = "salt and tide"
GM = "Mara"
PLAYERS = {
    "Pia": "Wren Ashdown",
    "Otto": "Odo Brack",
    "Zoë": "Zoë Núñez",
    "Kit": "Sable O’Dwyer",
    "Ren": "Hoshi Tanaka",
    "Bo": "Ivo Marsh",
}
ABILITY_NAMES = (
    "Stealth Sailing Blades Lockpicking Etiquette Notice Bows Athletics Lore Riding Swimming Medicine "
    "Haggling Forgery Climbing Tracking Cooking Gunnery Disguise Brawling Navigation Carpentry Gambling "
    "Singing Law Languages Weather Tactics Alchemy Command"
)
ATTRIBUTE_NAMES = "Might Wits Grace Will Luck Vigour Presence Speed Hull Guns"
VERBS = ("slip past", "search", "climb", "bluff", "outrun", "mend", "read", "storm", "bargain with", "follow")
THINGS = ("the customs boat", "the vault door", "Zoë’s rival", "the café roof", "the old light", "the reeds")
SESSION = 300
YEARS = 10


def _sheet(name: str, luck: random.Random) -> Sheet:
    lines = [clean_line(ABILITY, each, str(luck.choice(ABILITIES))) for each in ABILITY_NAMES.split()]
    for each in ATTRIBUTE_NAMES.split():
        scale = "C" if each in ("Hull", "Guns") else "B"
        lines.append(
            clean_line(ATTRIBUTE, each, f"{luck.randint(2, 6)}{luck.choice(('', '+h', '+1'))} {scale}")
        )
    return clean_sheet(name, "Smuggler", lines=[*lines, clean_line(TRACKER, "Silver", "500")])


def _person(name: str, password: str) -> User:
    return User.objects.get_or_create(name=name, name_key=name_key(name), defaults={"password": password})[0]


class Game:
    def __init__(self, seed: int) -> None:
        self.luck = random.Random(seed)
        password = make_password(PASSWORD)
        self.gm = Pen(campaigns.create_campaign(user=_person(GM, password), name="The Salt Marches"))
        self.campaign = self.gm.campaign
        self.cast = []
        for player, name in PLAYERS.items():
            pen = Pen(self.campaign.seats.create(user=_person(player, password), name=player, role="player"))
            pen.append(Joined(seat=pen.seat.key, role="player", old_seat=False))
            [character] = characters.add_characters(pen, sheets=[_sheet(name, self.luck)])
            self.cast.append((pen, character, rows_of(character)))

    def task(self) -> str:
        return f"{self.luck.choice(VERBS)} {self.luck.choice(THINGS)}"

    def roll(self) -> Entry:
        """The entry that the roll service would write, without its queries."""
        luck = self.luck
        pen, character, sheet = luck.choice(self.cast)
        row = sheet[int(40 * luck.random() ** 1.5)]
        mode = luck.choice(("none", "target", "target", "against"))
        terms = Terms(luck.choice((1, 2, 2, 3, 4)), mode, str(luck.randint(3, 7)), luck.choice("BBBC"))
        roll = terms.roll_for(row.rating)
        facts = {
            **character.named,
            "rating": row.name,
            "row": row.key,
            **judge(roll, throw(roll, luck.randrange)),
        }
        audience = luck.choices(("table", pen.seat.key, "gm"), (92, 5, 3))[0]
        return pen.append(
            Rolled.model_validate(facts),
            words={"task": self.task() if luck.random() < 0.4 else ""},
            audience=audience,
        )

    def turn(self) -> None:
        luck = self.luck
        gm = self.gm
        draw = self.luck.random()
        pen, character, sheet = luck.choice(self.cast)
        if draw < 0.03:
            rows.adjust_tracker(pen, character=character.key, key=sheet[-1].key, by=luck.choice((-1, 1)))
        elif draw < 0.05:
            posts.post(pen, text=f"Shall we {self.task()}?")
        elif draw < 0.051:
            mistakes.void_roll(gm, seq=self.roll().seq, reason="Not their turn")
        elif draw < 0.052:
            sides = (calls.Side(self.cast[0][1].key, "Might"), calls.Side(self.cast[1][1].key, "Might"))
            calls.answer_all(gm, call=calls.start_contest(gm, sides=sides, attempt=Attempt(self.task())).key)
        elif mistakes.may_reveal(entry := self.roll()) and draw > 0.97:
            mistakes.reveal_roll(gm, seq=entry.seq)

    def evening(self, until: int, *, last: bool) -> None:
        number = sessions.start_session(self.gm, title=self.task().capitalize()).number
        while self.campaign.seq < until - (0 if last else 3):
            self.turn()
        if not last:
            advances.award(self.gm, characters=[self.luck.choice(self.cast)[1].key], count=1)
            sessions.edit_session(self.gm, number=number, edit=Edit("summary", f"We had to {self.task()}."))
            sessions.end_session(self.gm)
        for pen in (self.gm, *(pen for pen, _, _ in self.cast)):
            pen.entries.clear()


def play(entries: int, *, seed: int, game_type: type[Game] = Game) -> Campaign:
    """The entries are spread over ten years, up to now."""
    evenings = max(entries // SESSION, 1)
    gap = timedelta(days=min(7, 365 * YEARS / evenings))
    clock = [datetime.now(UTC) - gap * evenings]

    def now() -> str:
        clock[0] += timedelta(seconds=30)
        return clock[0].isoformat(timespec="milliseconds").replace("+00:00", "Z")

    start = clock[0]
    with mock.patch("campaigns.log.append.now", now), override_settings(ROLLS_PER_MINUTE=0):
        with db.atomic():
            game = game_type(seed)
        with mock.patch("secrets.randbelow", game.luck.randrange):
            for evening in range(evenings):
                clock[0] = start + gap * evening
                with db.atomic():
                    game.evening(entries * (evening + 1) // evenings, last=evening == evenings - 1)
    return game.campaign
