from characters.models import Character
from scenes.models import Scene
from story.services import post
from table.find import finding
from table.find.finding import find
from tests.rooms.exploring import note
from tests.scenes.playing import Play
from twofold.api.tokens import create_token
from world.services import change_note


def titles(member, typed):
    return [result.title for result in find(member.seat, typed)]


def test_titles_come_first_then_texts_then_history(table):
    note(table.gm, "Customs", "Ask at the **Gull’s** [[Rest|café]] for a bed.", "table")
    note(table.gm, "Gull", "", "table")
    table.player.make("Old Gullet: Might 2")
    Scene.objects.create(campaign=table.campaign, title="Gull Point", started=True)
    table.player.type("d20", task="feed the gull")
    headers = {"Authorization": f"Bearer {create_token(user=table.other.user, name='test')}"}
    results = table.other.client.get(f"/api/campaigns/{table.key}/search?q=GULL", headers=headers).json()[
        "results"
    ]
    assert [(each["kind"], each["title"]) for each in results[:4]] == [
        ("note", "Gull"),
        ("scene", "Gull Point"),
        ("character", "Old Gullet"),
        ("note", "Customs"),
    ]
    assert results[3]["snippet"] == "Ask at the Gull’s café for a bed."
    assert "feed the gull" in results[4]["title"]
    assert {table.other.client.get(each["url"], follow=True).status_code for each in results} == {200}
    assert titles(table.other, "cafe gull's") == ["Customs"]


def test_nothing_hidden_is_matched_or_quoted(table):
    note(table.gm, "Customs", "Ledgers and [[Vhey|a stranger]].\n\n> [!secret]\n> Vhey pays.", "table")
    note(table.gm, "Vhey’s plan")
    Scene.objects.create(campaign=table.campaign, title="Vhey strikes")
    Scene.objects.create(
        campaign=table.campaign, title="Quay", words="> [!secret]\n> Vhey hides", started=True
    )
    Character.objects.filter(pk=table.npc("Pell: Might 2").pk).update(
        hidden=False, face_only=True, concept="Vhey’s man"
    )
    assert titles(table.player, "vhey") == []
    assert set(titles(table.gm, "vhey")) == {"Customs", "Vhey’s plan", "Vhey strikes", "Quay", "Pell"}
    assert [
        each.snippet for word in ("ledgers", "pell", "quay") for each in find(table.player.seat, word)
    ] == [
        "Ledgers and a stranger.",
        "",
        "",
    ]


def test_hidden_entries_push_none_out_of_recent_history(table, monkeypatch):
    monkeypatch.setattr(finding, "RECENT_ENTRIES", 2)
    table.player.type("d20", task="the lantern")
    for _ in range(3):
        table.gm.type("d20", seen_by="gm")
    assert (len(titles(table.player, "lantern")), titles(table.gm, "lantern")) == (1, [])
    assert "history/?q=lantern" in table.gm.get("find", q="lantern").text


def test_a_search_takes_few_queries_and_refuses_a_long_one(table, django_assert_max_num_queries):
    for number in range(30):
        note(table.gm, f"Cove {number}", "Sand")
    seat = table.gm.seat
    with django_assert_max_num_queries(11):
        assert len(find(seat, "sand")) == finding.MOST
    assert table.gm.get("find", q="x" * 300).status_code == 422


def test_a_quote_has_the_name_that_a_link_now_shows(table):
    mill, cellar = note(table.gm, "Mill", "", "table"), note(table.gm, "Cellar")
    text = "Oats at the [[Mill]], a mill by the [[Cellar]], or [[Mill|there]]."
    note(table.gm, "Ledger", text, "table")
    Play(table)("edit_scene", field="words", value=text)
    table.gm.do(post, text=text)
    table.gm.do(change_note, key=mill.key, title="Ruin")
    table.gm.do(change_note, key=cellar.key, title="Lair")
    for member, below in ((table.player, "Cellar"), (table.gm, "Lair")):
        quoted = [result.snippet for result in find(member.seat, '"oats at"')]
        assert quoted.count(f"Oats at the Ruin, a mill by the {below}, or there.") == 3
    assert "Lair" not in str(find(table.player.seat, "oats"))
