import random
from types import SimpleNamespace

import pytest

from campaigns.models import Campaign
from scenes.stage import live_stage
from tests.cast import Member
from twofold.sample.campaign import play_sample
from world.heroes.reading import heroes_in


def test_the_sample_is_an_adventure_part_played_with_a_roll_waiting(table):
    newcomer = table.outsider.client
    sent = [newcomer.post("/campaigns/sample", {"nonce": "n" * 16}).url for _ in range(2)]
    campaign = Campaign.objects.get(seats__user=table.outsider.user)
    assert sent == [f"/c/{campaign.key}/"] * 2
    assert "Roll Notice" in newcomer.get(sent[0]).text
    assert campaign.game_sessions.count() == 2
    assert [hero.name for hero in heroes_in(campaign) if not hero.is_taken] == ["Tobit Kell"]
    assert all(scene.picture for scene in campaign.scenes.all())


@pytest.mark.parametrize("face", [lambda sides: 0, lambda sides: sides - 1, random.Random(1).randrange])
def test_whatever_the_dice_it_stops_on_wrens_turn_and_gives_nothing_away(table, monkeypatch, face):
    monkeypatch.setattr("rolls.dice.secrets", SimpleNamespace(randbelow=face))
    campaign = play_sample(user=table.gm.user)
    stage = live_stage(campaign)
    assert (stage.scene.title, len(stage.cast)) == ("Gull Point", 6)
    assert stage.up[0].character.name == "Wren Ashdown"
    campaign.seats.filter(name="Zoë’s player").update(user=table.player.user)
    story = Member(table.player.user, campaign.key).get("chronicle").text
    assert "the bearing you swore to" in story
    assert "You trained Vhey" not in story
