"""Every adventure that comes with Twofold can be played as it is written."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from characters.models import ITEM, RATINGS
from common.secret_blocks import secrets_in, without_secrets
from common.secret_spellings import find_front_matter
from table.prep.hints import hints_for
from tests.adventures import playing, reading
from tests.cast import Member
from tests.factories import GMSeatFactory, SeatFactory, UserFactory
from twofold.adventures.shelf import shelf
from twofold.adventures.starting import start_adventure
from world.heroes.reading import heroes_in, portrait_of
from world.heroes.services import take_hero
from world.vault.loose_ends import loose_ends
from world.vault.planning import Vault
from world.vault.reading import Zipped

NUMBERED = re.compile(r"^#+ \d\. (.*)$", re.MULTILINE)


@pytest.fixture(params=shelf())
def adventure(request):
    return shelf()[request.param]


@pytest.fixture
def gm(db, adventure):
    user = UserFactory()
    return Member(user, start_adventure(user, adventure.zipped()).campaign.key)


def pane_of(gm, note):
    return BeautifulSoup(gm.get("prep_pane", open=f"notes/{note.key}/").text, "html.parser")


def controls(pane, label):
    """What each button whose name starts so would send."""
    return [json.loads(button["hx-vals"]) for button in pane.select(f'[hx-vals][aria-label^="{label}"]')]


def press(gm, control):
    reply = gm.post("use_line", **control)
    assert reply.status_code == 204, reply.text


def test_there_is_one_for_each_game():
    assert [adventure.rules for adventure in shelf().values()] == ["2dx", "d2"]


def test_no_file_is_left_out_and_no_link_is_broken(db, adventure):
    vault = Vault(GMSeatFactory(), Zipped(adventure.zipped()))
    assert list(vault.left_out) == []
    assert loose_ends(vault) == []


def test_its_lines_are_controls(adventure, gm):
    campaign = gm.seat.campaign
    notes = list(campaign.notes.filter(is_hero=False))
    assert campaign.notes.count() == len(reading.notes_in(adventure.folder))
    assert campaign.cover
    assert [hint for note in notes for hint in hints_for(gm.seat, note.text)] == []

    panes = [pane_of(gm, note) for note in notes]
    asked = {button["data-rating"] for pane in panes for button in pane.select("[data-ask]")}
    held = {line.name for hero in heroes_in(campaign) for line in hero.sheet.lines if line.kind in RATINGS}
    assert asked
    assert asked <= held
    assert sum(len(pane.select("button[data-roll]")) for pane in panes) >= 2
    assert sum(len(controls(pane, "Start:")) for pane in panes) >= 2
    assert sum(len(pane.select(".secret")) for pane in panes) >= 4
    # So the fights that are simulated are the ones that are played.
    simulated = sum(len(fight.opponents) for fight in reading.fights_in(adventure.folder))
    assert sum(len(controls(pane, "Bring in")) for pane in panes) >= simulated > 0


def test_its_maps_keep_their_covers_and_pins(adventure, gm):
    sidecars = [json.loads(path.read_bytes()) for path in adventure.folder.rglob("*.map.json")]
    pictures = list(gm.seat.campaign.pictures.all())
    for part in ("covers", "pins"):
        written = sum(len(sidecar.get(part, ())) for sidecar in sidecars)
        assert sum(len(getattr(picture, part)) for picture in pictures) == written > 0


def test_it_has_four_heroes_who_differ(gm):
    campaign = gm.seat.campaign
    heroes = heroes_in(campaign)
    assert len(heroes) == campaign.notes.filter(is_hero=True).count() == 4
    for hero in heroes:
        assert hero.hook not in ("", hero.sheet.concept)
        assert any(line.kind == ITEM and line.aim and line.aim.dice for line in hero.sheet.lines)
        # Nothing can hit a d2 hero who has no target.
        assert hero.sheet.target or campaign.has_abilities
    assert len({portrait_of(campaign, hero.key) for hero in heroes}) == 4
    assert len({tuple(hero.known_for[:2]) for hero in heroes}) == 4


def test_its_scenes_start_and_give_no_secret_away(gm):
    campaign = gm.seat.campaign
    player = Member(SeatFactory(campaign=campaign, role="player").user, campaign.key)
    heroes = [player.do(take_hero, key=hero.key) for hero in heroes_in(campaign)]
    seen = [player.get("sheet", hero).text for hero in heroes]
    notes = list(campaign.notes.all())
    scenes = [(note, title) for note in notes for title in NUMBERED.findall(note.text)]
    assert len(scenes) in (5, 6)

    for note, title in scenes:
        press(gm, *controls(pane_of(gm, note), f"Start this scene: {title}"))
        assert campaign.scenes.get(key=gm.seat.campaign.scene).title == title
        seen.append(player.get("table").text)
    for note in notes:
        for control in [] if note.is_hero else controls(pane_of(gm, note), "Read aloud"):
            press(gm, control)
            seen.append(player.get("table").text)
        assert player.get("note", note).status_code == 404

    read = " ".join(BeautifulSoup("".join(set(seen)), "html.parser").get_text(" ").split())
    assert all(title in read for _, title in scenes)
    bodies = [note.text[front.end if (front := find_front_matter(note.text)) else 0 :] for note in notes]
    opened = " ".join(map(without_secrets, bodies))
    phrases = re.findall(r"\w[\w ]{20,}", "\n".join(each for body in bodies for each in secrets_in(body)))
    assert len(phrases) > 10
    assert [phrase for phrase in phrases if phrase in read and phrase not in opened] == []


@pytest.mark.parametrize(("size", "least", "most"), [(4, 0.55, 0.9), (3, 0.4, 0.95), (2, 0.4, 0.95)])
def test_each_fight_is_both_won_and_lost(adventure, size, least, most):
    heroes = reading.heroes_in(adventure.folder)
    fights = reading.fights_in(adventure.folder)
    assert fights
    for fight in fights:
        assert least <= playing.tally(fight, heroes, size, times=120, seed=1).won <= most, fight.title
