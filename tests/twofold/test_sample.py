from campaigns.models import Campaign
from scenes.stage import live_stage


def test_the_sample_is_a_played_campaign_with_a_call_waiting(table):
    newcomer = table.outsider.client
    page = newcomer.get(newcomer.post("/campaigns/sample").url).text
    campaign = Campaign.objects.get(seats__user=table.outsider.user)
    assert "Roll Notice" in page
    assert [session.number for session in campaign.game_sessions.exclude(title="")] == [1, 2, 3]
    assert campaign.pace["is_evening"]
    assert {"roll", "contest", "order", "sheet.edit", "post"} <= {
        entry.kind for entry in campaign.entries.all()
    }
    stage = live_stage(campaign)
    assert (stage.scene.title, len(stage.cast), stage.up[0].character.name) == (
        "The False Light",
        7,
        "Wren Ashdown",
    )
    assert campaign.scenes.filter(started=False).count() == 1
    assert campaign.notes.count() > 10
