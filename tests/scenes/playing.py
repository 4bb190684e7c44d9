"""A scene, played through its addresses."""

from scenes.services.cast import party
from scenes.services.scenes import prepare_scene
from scenes.stage import live_stage


class Play:
    def __init__(self, table, *lines, start=True):
        self.table = table
        self.gm = table.gm
        self.key = self.gm.do(lambda pen: prepare_scene(pen, title="The False Light", joining=party(pen))).key
        for line in lines:
            self.add(line)
        if start:
            self("start_scene")

    def __call__(self, name, who=None, /, by_seat=None, status=204, **sent):
        args = [self.key, *([self.character(who)] if who else [])]
        reply = (by_seat or self.gm).post(name, *args, **sent)
        assert reply.status_code == status, reply.content
        return reply

    def add(self, line, **sent):
        """A line that starts with a question mark is hidden."""
        return self("add_to_cast", line=line.lstrip("?"), hidden="1" if line[0] == "?" else "", **sent)

    def character(self, name):
        return self.table.campaign.characters.filter(name=name).latest("pk")

    def stage(self, gm=True):
        return live_stage(self.table.campaign, for_gm=gm)

    def names(self, gm=True):
        return [member.character.name for member in self.stage(gm).cast]

    def up(self, gm=True):
        stage = self.stage(gm)
        return " ".join([str(stage.round), *(member.character.name for member in stage.up)])

    def turns(self, count, name="next_turn"):
        """Who is up after each press."""
        return [self(name) and self.up() for _ in range(count)]
