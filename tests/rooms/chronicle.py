"""The chronicle, in every form: each part and edition, as a page, a stream, a file and by the API."""

from itertools import product

from story.drafts import NARRATOR
from story.services import edit_post, post
from tests.rooms import gets

ROUTES = gets("spectator", "look_back rolls chronicle chronicle_md chronicle_zip")


def furnish(world):
    table = world.table
    table.gm.do(post, text="The fog lifts.", character=NARRATOR)
    table.player.do(post, text="She climbs. [[/r Might]]", character=table.wren.key)


def plant(world, marker):
    table = world.table
    table.gm.do(post, text=marker, character=NARRATOR, audience=table.player.seat.key)
    whisper = table.player.do(post, text=f"{marker} [[/r Might]]", character=table.wren.key, audience="gm")
    table.player.do(edit_post, seq=whisper.seq, text=f"{marker}, I said. [[/r Might]]")
    table.player.do(post, text=marker, audience="gm")
    table.gm.do(post, text=marker, character=table.npc(f"{marker} spy: Might 2").key)


def reads(world):
    page = world.url("chronicle")
    forms = [f"{page}?", f"{page}?whole=yes&", f"{page}?from=2&", f"{world.url('chronicle_md')}?players=no&"]
    forms.append(f"/api/campaigns/{world.table.key}/chronicle.md?players=false&")
    parts = ("", "session=1&", f"scene={world.values['scene']}&")
    return ["".join(each) for each in product(forms, parts, ("talk=yes", "players=yes"))]
