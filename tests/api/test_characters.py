from characters.models import Character
from characters.api import Characters
from common.api import Id
from characters.api import CharacterFile

FILE = {
    "format": "twofold.character/1",
    "name": "Wren Ashdown",
    "abilities": [{"name": "Stealth", "dice": "d8+d10"}],
    "attributes": [{"name": "Might", "score": "3+h B"}],
    "trackers": [{"name": "Health", "value": 7, "maximum": 9, "heading": "Body"}],
    "items": [{"name": "Rope", "text": "Frayed"}],
}


def test_a_character_file_comes_back_as_it_went_in(table, api):
    player, watcher = api(table.player), api(table.spectator)
    made = player.read(player.send("~/characters", FILE), Id)
    assert watcher.read(watcher.get(f"characters/{made['id']}"), CharacterFile) == FILE


def test_a_bad_file_names_the_row_and_adds_nobody(table, api, refused):
    bad = {**FILE, "abilities": [{"name": "Stealth", "dice": "d4+d8"}]}
    assert "abilities[0]" in refused(api(table.player).send("~/characters", bad), 422)
    assert refused(api(table.spectator).send("~/characters", FILE), 403)
    assert Character.objects.count() == 2


def test_characters_with_one_key_in_two_campaigns_have_different_ids(table, api):
    player = api(table.player)
    second = player.post("campaigns", name="Imported again").json()["id"]
    player.post(f"campaigns/{second}/characters", name="Twin")
    Character.objects.filter(name="Twin").update(key=table.wren.key)
    [twin] = player.get(f"campaigns/{second}/characters").json()["characters"]
    assert player.get(f"characters/{twin['id']}").json()["name"] == "Twin"
    assert player.get(player.sheet(table.wren)).json()["name"] == "Wren"


def test_a_hidden_npc_exists_only_for_gms(table, api, refused):
    gm, player = api(table.gm), api(table.player)
    npc = gm.post("~/characters?npc=true", name="Spy").json()["id"]
    assert refused(player.post("~/characters?npc=true", name="Spy"), 403)
    assert gm.get("~/characters").json()["characters"][-1].items() >= {"id": npc, "hidden": True}.items()
    listed = player.read(player.get("~/characters"), Characters)["characters"]
    assert [(each["name"], each["player"], each["may_roll"]) for each in listed] == [
        ("Wren", "Pia", True),
        ("Odo", "Otto", False),
    ]
    nobody = refused(player.get(f"characters/{table.key}{'0' * 12}"), 404)
    assert refused(player.get(f"characters/{npc}"), 404) == nobody
    assert refused(player.roll(f"characters/{npc}/rolls", rating="Might"), 404) == nobody
