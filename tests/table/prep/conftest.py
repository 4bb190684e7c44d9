import json
from io import BytesIO

import pytest
from bs4 import BeautifulSoup
from PIL import Image

from campaigns.pictures.services import add_picture
from world.services import add_note, change_note


class Prep:
    """A note in a GM's prep pane."""

    def __init__(self, table, text, **more):
        self.table = table
        self.note = table.gm.do(add_note, title="The False Light", body=text, **more)
        self.address = f"notes/{self.note.key}/"

    def pane(self, member=None, **query):
        reply = (member or self.table.gm).get("prep_pane", open=self.address, **query)
        return BeautifulSoup(reply.text, "html.parser")

    def controls(self, label, **query):
        """What each button whose name starts so would send."""
        buttons = self.pane(**query).select(f'[hx-vals][aria-label^="{label}"]')
        return [json.loads(button["hx-vals"]) for button in buttons]

    def send(self, control):
        return self.table.gm.post("use_line", **control)

    def press(self, label, **query):
        reply = self.send(self.controls(label, **query)[0])
        assert reply.status_code == 204, reply.text

    def edit(self, old, new):
        self.note.refresh_from_db()
        assert old in self.note.text
        self.table.gm.do(change_note, key=self.note.key, body=self.note.text.replace(old, new))

    def says(self, **query):
        return " ".join(self.pane(**query).select_one("#prep-text").get_text(" ").split())


@pytest.fixture
def prep(table):
    return lambda text, **more: Prep(table, text, **more)


@pytest.fixture
def picture(table):
    def add():
        Image.new("RGB", (8, 8)).save(file := BytesIO(), "PNG")
        return add_picture(table.gm.seat, file.getvalue()).key

    return add
