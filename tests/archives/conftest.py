from io import BytesIO

import pytest
from PIL import Image

from campaigns.services import sessions
from characters.files import importing
from characters.models import Portrait
from characters.services import characters
from common import pictures
from common.text import Edit
from rolls.services import mistakes
from tests.verify.playing import keep_house, play
from world import services as notes


@pytest.fixture
def seqs(table, monkeypatch):
    seqs, gm = play(table), table.gm
    keep_house(table)
    gm.do(mistakes.void_roll, seq=seqs["order"] - 1, reason="Cocked coin")
    note = gm.do(notes.add_note, title="Tides", body="High at noon.", audience="table")
    gm.do(notes.edit_note, key=note.key, edit=Edit("text", "Low at noon."))
    gm.do(notes.remove_note, key=note.key)
    gm.do(notes.restore_note, key=note.key)
    gm.do(sessions.edit_session, number=2, edit=Edit("title", "Rude"))
    gm.do(mistakes.strike_words, seq=table.last.seq)
    gm.do(characters.edit_character, key=table.odo.key, edit=Edit("concept", "Rude"))
    gm.do(mistakes.strike_words, seq=table.last.seq)
    monkeypatch.setattr(importing, "_ROWS_AT_ONCE", 20)
    importing.import_file(gm.user, table.key, b"Tam: Might 3")
    Image.new("RGB", (40, 100), "teal").save(png := BytesIO(), "PNG")
    Portrait.objects.filter(character=table.wren).update(**pictures.read_picture(png.getvalue())._asdict())
    return seqs
