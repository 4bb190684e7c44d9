"""Heroes, and starting and sharing adventures."""

from tests.rooms import Route, gets
from world import services

ROUTES = {
    **gets("gm", "share_adventure"),
    "adventure_cover": Route("account", None, 404),
    "hero_portrait": Route("spectator", None, 404),
    "start_adventure": Route("account", {}, 422),
    "take_hero": Route("player", {}),
}
HERO = "---\nhero: true\n---\nLark\nPoacher\nStealth 2d10, Health 6/6"


def furnish(world):
    world.values["adventure"] = "nowhere"
    world.sent["hero"] = world.table.gm.do(services.add_note, title="Lark", body=HERO, audience="gm").key


def plant(world, marker):
    secrets = f"{HERO}\n\n> [!secret]\n> {marker}\n\nGM notes: {marker}"
    world.table.gm.do(services.change_note, key=world.sent["hero"], body=secrets)
