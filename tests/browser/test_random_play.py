"""Two people edit, tap and roll at random over a network that delays, drops and cuts."""

import random
from collections import Counter

import pytest
from playwright.sync_api import expect

from tests.browser.actions import box, button, cards, row, sent
from tests.browser.proxy import Fate

STEPS = 60
START = 500


def bad_network(seed):
    chance = random.Random(seed)

    def fate(method, path):
        delays = {"request_delay": chance.random() * 0.2, "reply_delay": chance.random() * 0.3}
        cut = chance.choice(["cut_request", "cut_reply", "cut_reply", *[None] * 7])
        if cut and not path.startswith("/static/") and not (method == "GET" and path.endswith("/")):
            return Fate(**delays, **{cut: chance.choice([0, 0.5, 0.99])})
        return Fate(**delays)

    return fate


class Person:
    """Has the sheet and its editor open in two tabs, and remembers what they did."""

    def __init__(self, sheet, editor, prose):
        self.sheet = sheet
        self.editor = editor
        self.prose = prose
        self.gold = 0
        self.tasks = []
        self.said = []
        self.items = []
        self.text = ""

    def tap(self, chance, word):
        direction, by = chance.choice([("up", 1), ("down", -1)])
        for _ in range(chance.randint(1, 3)):
            button(self.sheet, f"Gold {direction}").click()
            self.gold += by

    def type_a_change(self, chance, word):
        by = chance.choice([-7, -2, 3, 5])
        self.sheet.get_by_label("Gold", exact=True).fill(f"{by:+}")
        self.sheet.keyboard.press("Enter")
        self.gold += by

    def roll(self, chance, word):
        self.sheet.locator("#sheet [name=task]").fill(word)
        row(self.sheet, chance.choice(["Stealth", "Sailing"])).click(click_count=chance.randint(1, 2))
        self.tasks.append(word)

    def say(self, chance, word):
        box(self.sheet).fill(word)
        self.sheet.keyboard.press("Enter")
        self.said.append(word)

    def write(self, chance, word):
        self.text += word + chance.choice([" ", "\n"])
        self.editor.locator(self.prose).fill(self.text)
        self.editor.locator(self.prose).blur()

    def add_an_item(self, chance, word):
        self.editor.get_by_label("New item", exact=True).fill(word)
        self.editor.keyboard.press("Enter")
        self.items.append(word)

    def reload(self, chance, word):
        chance.choice([self.sheet, self.editor]).reload()


ACTIONS = [Person.tap, Person.type_a_change, Person.roll, Person.say, Person.write, Person.add_an_item]


@pytest.mark.parametrize("seed", [1, 2])
def test_every_action_counts_once_and_both_pages_end_as_the_database(visit, proxy, table, seed):
    table.allow(fumble_marks=False)
    table.player.post("add_row", table.wren, kind="tracker", name="Gold", value=START)
    people = []
    for member, prose in ((table.player, "textarea#notes"), (table.gm, "#gm_note")):
        sheet = visit(member, member.url("sheet", table.wren), through=proxy)
        editor = sheet.context.new_page()
        editor.goto(member.url("editor", table.wren))
        people.append(Person(sheet, editor, prose))

    chance = random.Random(seed)
    proxy.fate = bad_network(seed)
    for step in range(STEPS):
        action = chance.choice([*ACTIONS, *ACTIONS, Person.reload])
        action(chance.choice(people), chance, f"word{step}")
        if action is not Person.reload and chance.random() < 0.1:
            proxy.cut_connections()
    proxy.mend()
    for person in people:
        sent(person.sheet)
        sent(person.editor)

    pia, gm = people
    log = list(table.campaign.entries.order_by("seq"))
    items = list(table.wren.rows.filter(kind="item").values_list("name", flat=True))
    rolls = [entry for entry in log if entry.kind == "roll"]
    gold = str(START + pia.gold + gm.gold)
    table.wren.refresh_from_db()
    assert table.wren.rows.get(name="Gold").value == gold
    assert (table.wren.notes, table.wren.gm_note) == (pia.text.strip(), gm.text.strip())
    assert Counter(items) == Counter(pia.items + gm.items)
    assert len(rolls) == len(pia.tasks + gm.tasks)
    owner = table.player.seat.key
    for person, member in ((pia, table.player), (gm, table.gm)):
        own = [entry for entry in log if entry.seat == member.seat.key]
        assert [entry.words["task"] for entry in own if entry.kind == "roll"] == person.tasks
        assert [entry.words["text"] for entry in own if entry.kind == "post"] == person.said
        for page in (person.sheet, person.editor):
            expect(page.get_by_label("Gold", exact=True)).to_have_value(gold)
            expect(page.locator("field-error, #alert p, .htmx-request")).to_have_count(0)
        notes = person.editor.locator("textarea#notes")
        expect(notes).to_have_js_property("defaultValue", table.wren.notes)
        expect(person.editor.locator("#item-rows .name")).to_have_count(len(items))
        feed = person.sheet.locator("#feed > [data-seq]")
        seat = member.seat
        # Wren's player is also told what the GM did to her sheet.
        told = [
            each for each in log if each.facts.is_story or (each.character and each.seat != seat.key == owner)
        ]
        visible = [entry.seq for entry in told if seat.sees(entry.audience)]
        expect(feed.last).to_have_attribute("data-seq", str(visible[-1]))
        shown = feed.evaluate_all("items => items.map(item => Number(item.dataset.seq))")
        assert shown == visible[-len(shown) :]
        expect(cards(person.sheet)).to_have_count(sum(roll.seq in shown for roll in rolls))
