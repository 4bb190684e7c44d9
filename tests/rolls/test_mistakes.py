from rolls.terms import Terms


def test_a_voided_roll_stays_struck_through_and_loses_its_mark(table, load_dice):
    load_dice(1, 1)
    seq = table.player.roll(table.wren, "Stealth").seq
    assert table.gm.post("void", seq, reason="").json()["field"] == "reason"
    assert table.wren.marks.exists()
    table.gm.post("void", seq, reason="Not her turn")
    page = table.player.get("entry", seq).text
    assert "Voided" in page
    assert "Not her turn" in page
    assert "Fumble" in page
    assert not table.wren.marks.exists()
    assert table.gm.post("void", seq, reason="Again").status_code == 409


def test_rejudging_keeps_the_faces(table, load_dice):
    load_dice(3, 4)
    seq = table.player.roll(table.wren, "Stealth", task="the door").seq
    table.gm.post("rejudge", seq, meant="3")
    again = table.last
    assert (again.raw_facts["faces"], again.outcome, again.words) == ([3, 4], "fumble", {})
    assert table.campaign.entries.get(seq=seq).rejudged == again.seq
    assert "Fumbled: the door" in table.player.get("table").text


def test_a_new_target_keeps_the_coins_that_were_flipped(table, load_dice):
    load_dice(coins=[0b111])
    table.gm.post("rejudge", table.other.roll(table.odo, "Guns").seq, meant="85 B")
    assert (table.last.raw_facts["roll"], table.last.outcome) == ("6 C >= 85 B on C", "success")


def test_an_opposed_roll_cannot_be_rejudged(table):
    seq = table.player.roll(table.wren, "Might", Terms(mode="against", against="3")).seq
    assert table.gm.post("rejudge", seq, meant="4").json()["field"] == "meant"


def test_a_hidden_rolls_rejudging_is_hidden_and_revealed_with_it(table):
    seq = table.player.roll(table.wren, "Stealth", seen_by="blind").seq
    table.gm.post("rejudge", seq, meant="1")
    both = (seq, table.last.seq)
    assert [table.player.get("entry", n).status_code for n in both] == [404, 404]
    table.gm.post("reveal", seq)
    assert [table.spectator.get("entry", n).status_code for n in both] == [200, 200]


def test_only_rolls_are_revealed(table):
    table.gm.post("edit_character", table.wren, field="gm_note", value="A spy")
    assert table.gm.post("reveal", table.last.seq).status_code == 409


def test_an_entrys_number_leads_to_it_and_its_card_says_who_rolled(table):
    seq = table.gm.roll(table.wren, "Stealth").seq
    table.gm.post("void", seq, reason="Not her turn")
    url = table.player.url("entry", seq)
    assert f'voided roll <a href="{url}">#{seq}</a>' in table.player.get("history").text
    assert table.player.get("history", q=f"#{seq}").url == url
    assert "Rolled by Mara" in table.player.get("entry", seq).text
