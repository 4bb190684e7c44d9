import pytest

from characters.services import rows
from characters.shorthand import read_sheet
from rolls.aiming.rolling import aim
from rolls.services.rolling import Attempt
from tests.scenes.playing import Play

ITEMS = "Sabre (Stealth 1d6+1), Net (Stealth, Shaken), Salve (Stealth heals 1d6), Fist (Might 1d4)"
HIT, MISS, CRITICAL, FUMBLE = (5, 6), (3, 4), (6, 9), (1, 3)


class Fight(Play):
    """Wren, with four aimed items, against three face-only wreckers, their captain and a hidden lookout."""

    def __init__(self, table, load_dice):
        for line in read_sheet(f"Wren: Stealth 2d8, {ITEMS}").lines[1:]:
            table.player.do(rows.add_row, character=table.wren.key, line=line)
        super().__init__(
            table,
            "Wrecker x3: Blades 2d8, Health 5/5, Hook (Blades 1d4)",
            "Vhey: Blades 2d10, Stress 0/6, Health 41/41, Difficulty 3, Target 4",
            "?Lookout: Health 4/4",
        )
        self.load_dice = load_dice

    def attack(self, foe, *faces, item="Sabre", coins=(), **attempt):
        self.load_dice(*faces, coins=coins)
        aimed = {"characters": [self.table.wren.key], "toward": self.character(foe).key, "item": item}
        return self.table.player.do(aim, **aimed, attempt=Attempt(**attempt))[0]

    def apply(self, roll, status=204, **sent):
        reply = self.gm.post("apply_impact", roll.seq, **sent)
        assert reply.status_code == status, reply.content
        return reply

    def rejudge(self, roll, meant):
        assert self.gm.post("rejudge", roll.seq, meant=meant).status_code == 204
        return self.table.campaign.entries.filter(kind="rejudge").latest("seq")

    def void(self, roll):
        assert self.gm.post("void", roll.seq, reason="Slip").status_code == 204

    def health(self, name, tracker="Health"):
        return int(self.character(name).rows.get(name=tracker).value)

    def state(self, name):
        return self.stage(gm=False).member(self.character(name).key).state


@pytest.fixture
def fight(table, load_dice):
    return Fight(table, load_dice)
