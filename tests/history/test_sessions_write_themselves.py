"""Three evenings and a fortnight by post, with nobody touching a session."""

import re
from collections import Counter
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from characters.services.advances import award
from characters.services.characters import set_hidden, set_shown
from characters.services.rows import add_row
from characters.sheets import clean_line
from rolls.services.mistakes import rejudge_roll, void_roll
from scenes.clocks.services import add_clock, tick_clock
from scenes.services import extras
from scenes.services.scenes import end_scene, prepare_scene, start_scene
from story.drafts import NARRATOR
from story.revealing import reveal, take_back
from story.services import post
from story.stars.services import set_star
from story.striking import strike_words
from tests.api.conftest import Caller
from world.reveals.keys import keyed_secrets
from world.services import add_note, change_note


def text_of(markup):
    return " ".join(
        unescape(re.sub(r'<span class="avatar.*?</span>|<[^>]+>', "", markup, flags=re.S)).split()
    )


def listed(page, name):
    section = re.search(rf'<section id="{name}">(.*?)</section>', page, re.S)
    return [text_of(item) for item in re.findall(r"<li>(.*?)</li>", section[1], re.S)] if section else []


def line(page, name):
    return text_of(re.search(rf'<p id="{name}".*?</p>', page, re.S)[0])


def moments(page):
    cards = re.search(r'<ul id="moments".*?</ul>', page, re.S)[0]
    return [text_of(card) for card in re.findall(r"<li>(.*?)</li>", cards, re.S)]


def previously(member):
    found = re.search(r'<li class="previously.*?</li>', member.get("table").text, re.S)
    return found and text_of(found[0])


class Chapter:
    """Plays one session, and keeps its own count of what a recap must say."""

    def __init__(self, table, name, wait):
        self.table = table
        self.name = name
        self.wait = wait
        self.outcomes = Counter()
        gm = table.gm
        self.npc = table.npc(f"{name} keeper: Blades 2d8")
        self.spy = table.npc(f"{name} spy: Blades 2d8")
        body = f"- [ ] Who lit {name}?\n\n> [!secret]\n> {name} is lost."
        self.note = gm.do(add_note, title=f"{name} ledger", body=body)
        self.secret = {"note": self.note.key, "secret": keyed_secrets(self.note.text)[0].key}
        crowd = extras.from_line(gm.seat, "Wrecker ×2: Blades 2d8")
        self.scene = gm.do(prepare_scene, title=name, joining=[table.wren, table.odo, self.spy, crowd])

    def play(self, rounds):
        table = self.table
        gm = table.gm
        gm.do(start_scene, scene=self.scene.key)
        gm.do(set_shown, key=self.npc.key)
        for _ in range(rounds):
            self.wait()
            gm.do(post, text="The tide turns.", character=NARRATOR)
            self.outcomes[table.player.roll(table.wren, "Stealth").outcome] += 1
            gm.roll(self.spy, "Blades")
            self.wait()
            self.outcomes[table.other.roll(table.odo, "Notice").outcome] += 1
            table.other.roll(table.odo, "Notice", seen_by="gm")
        gm.do(void_roll, seq=table.player.roll(table.wren, "Sailing").seq, reason="Cocked")
        self.outcomes[
            gm.do(rejudge_roll, seq=table.player.roll(table.wren, "Sailing").seq, meant="4").outcome
        ] += 1
        gm.do(change_note, key=self.note.key, audience="table")
        self.starred = table.other.do(post, text=f"“{self.name}, at last.”", character=table.odo.key)
        table.player.do(set_star, seq=self.starred.seq)
        gm.do(reveal, **self.secret, to=["table"])
        for name, hidden, by in ((f"{self.name} bell", False, 2), ("Doom", True, 2), ("Dawn", False, 1)):
            clock = gm.do(add_clock, name=name, segments="2", hidden=hidden, scene=self.scene.key)
            gm.do(tick_clock, key=clock.key, by=by)
        table.other.do(add_row, character=table.odo.key, line=clean_line("item", f"{self.name} key", ""))
        gm.do(award, characters=[table.wren.key], count=1)
        gm.do(end_scene, scene=self.scene.key)
        return self


@pytest.fixture
def evening(table, log_clock):
    def play(name):
        chapter = Chapter(table, name, lambda: log_clock.wait(minutes=15))
        log_clock.wait(days=1)
        chapter.play(4)
        log_clock.wait(days=2)
        return chapter

    return play


def test_each_recap_matches_an_independent_count(table, log_clock, evening):
    chapters = []
    for name in ("Quay", "Inn", "Reef"):
        chapters.append(evening(name))
        table.gm.do(add_note, title=f"Prep after {name}", audience="table")
    for name in ("Marsh", "Chapel"):
        chapters.append(Chapter(table, name, lambda: log_clock.wait(hours=14)).play(6))
    sessions = Caller(table.other).get("~/sessions").json()["sessions"]
    assert sessions == Caller(table.gm).get("~/sessions").json()["sessions"]
    assert len(sessions) == len(chapters)
    for number, chapter in enumerate(chapters, 1):
        name = chapter.name
        rolls = chapter.outcomes.total()
        expected = {
            "number": number,
            "title": "",
            "rolls": rolls,
            "scenes": [name],
            "met": [f"{name} keeper"],
        }
        assert sessions[number - 1] == expected
        page = table.other.get("recap", number).text
        assert line(page, "played") == f"Wren and Odo played {name}."
        assert listed(page, "met") == [f"{name} keeper"]
        assert listed(page, "learnt") == [f"{name} ledger", f"{name} ledger a secret"]
        assert listed(page, "changed") == [
            f"{name} bell filled",
            f"Odo gained {name} key",
            "Wren earned 1 advance",
        ]
        assert listed(page, "threads") == [f"☐ Who lit {name}?"]
        assert moments(page)[0] == f"“{name}, at last.” Odo ★ 1"
        assert line(page, "luck-line").startswith(f"{rolls} rolls")
        counted = re.findall(r"(\d+) (critical|success|failure|fumble)", line(page, "luck-line"))
        assert {outcome: int(count) for count, outcome in counted} == chapter.outcomes


def test_what_is_taken_back_leaves_the_recap_and_previously(table, evening):
    chapter = evening("Quay")
    assert previously(table.other) == "Previously You played Quay, met Quay keeper, and read Quay ledger."
    table.gm.do(set_hidden, key=chapter.npc.key, hidden=True)
    table.gm.do(change_note, key=chapter.note.key, audience="gm")
    assert listed(table.gm.get("recap", 1).text, "learnt") == ["Quay is lost. a secret"]
    table.gm.do(take_back, **chapter.secret)
    table.gm.do(strike_words, seq=chapter.starred.seq)
    for member in (table.gm, table.other):
        assert not re.search("keeper|ledger|is lost|spy|at last|Who lit", member.get("recap", 1).text)
        assert previously(member) == "Previously You played Quay."
    assert Caller(table.other).get("~/sessions").json()["sessions"][0]["met"] == []


def test_the_most_starred_leads_as_last_judged_unless_its_npc_is_hidden_again(table, load_dice):
    npc = table.npc()
    table.gm.do(set_shown, key=npc.key)
    said = table.gm.do(post, text="Hooks down!", character=npc.key)
    load_dice(3, 3)
    roll = table.player.roll(table.wren, "Stealth", task="slip past")
    for member, entry in ((table.other, said), (table.other, roll), (table.gm, roll)):
        member.do(set_star, seq=entry.seq)
    table.gm.do(rejudge_roll, seq=roll.seq, meant="4")
    first, second = moments(table.other.get("recap", 1).text)
    assert re.search("slip past Wren · Fumble.* ★ 2", first)
    assert second == "Hooks down! Deckhand ★ 1"
    table.gm.do(set_hidden, key=npc.key, hidden=True)
    assert moments(table.gm.get("recap", 1).text) == [first]


def test_previously_waits_for_the_end_and_then_stays_ahead_of_the_next_session(table, log_clock):
    Chapter(table, "Quay", lambda: log_clock.wait(minutes=15)).play(4)
    assert not previously(table.other)
    log_clock.wait(days=7)
    table.player.roll(table.wren, "Stealth", task="begin again")
    page = table.other.get("table").text
    assert page.rindex("is lost") < page.index('class="previously"') < page.index("begin again")


def test_looking_back_takes_no_more_queries_as_sessions_are_added(table, evening):
    def queries():
        counts = []
        for read in (
            lambda: table.gm.get("recap", 1),
            lambda: table.gm.get("sessions"),
            lambda: caller.get("~/sessions"),
        ):
            read()
            with CaptureQueriesContext(connection) as made:
                read()
            counts.append(len(made))
        return counts

    caller = Caller(table.gm)
    evening("Quay")
    few = queries()
    evening("Inn")
    evening("Reef")
    assert queries() == few == [32, 10, 10]
