import pytest
from django.contrib.auth import get_user

from campaigns.log.verify_stored import StoredLog
from campaigns.models import Campaign
from campaigns.services.campaigns import set_archived
from campaigns.services.invites import accept_invite, create_invite
from campaigns.services.seats import change_role, leave
from characters.models import Character, Portrait, Row
from characters.services.characters import edit_character
from characters.services.portraits import set_portrait
from characters.services.rows import add_row
from characters.sheets import clean_line
from common.text import Edit
from story.services import post
from tests.campaigns.transactions import rows_changed_by_each_transaction
from tests.factories import PASSWORD, GMSeatFactory
from twofold.accounts import deleting
from twofold.accounts.models import User
from world.services import add_note


def delete(member, **data):
    return member.client.post(
        "/account/delete", {"password": PASSWORD, **data}, headers={"HX-Request": "true"}
    )


def write_everywhere(table):
    pia = table.player
    wren = table.wren.key
    pia.do(post, text="canary said")
    for seen_by in ("table", "gm", "blind"):
        pia.roll(table.wren, "Might", task="canary task", seen_by=seen_by)
    for field in ("concept", "notes"):
        pia.do(edit_character, key=wren, edit=Edit(field, "canary text"))
    pia.do(add_row, character=wren, line=clean_line("item", "Rope", "canary rope"))
    pia.do(set_portrait, key=wren, webp=b"canary")
    table.other.do(post, text="Otto stays")


def stored(table):
    rows = (table.campaign.entries, table.campaign.seats, Character.objects, Row.objects)
    return repr([list(each.values()) for each in rows])


def assert_sound(reader):
    log = StoredLog(reader.seat)
    assert list(log.verify())[-1] == reader.seat.campaign.seq


def test_it_frees_the_seat_and_drops_the_name_but_keeps_the_words(table):
    write_everywhere(table)
    seat = table.player.seat
    assert delete(table.player)["HX-Redirect"] == "/goodbye/"
    seat.refresh_from_db()
    assert (seat.user, seat.former_user, seat.name) == (None, None, "Former member 2")
    assert not User.objects.named("Pia").exists()
    assert not get_user(table.player.client).is_authenticated
    assert "Pia" not in stored(table)
    assert "canary said" in table.gm.get("table").text
    assert table.last.kind == "seat.leave"
    assert_sound(table.gm)


@pytest.mark.parametrize("state", ["seated", "left", "archived"])
def test_striking_leaves_none_of_their_words(table, state, monkeypatch):
    monkeypatch.setattr(deleting, "STRIKE_BATCH", 2)
    monkeypatch.setattr("campaigns.log.reading.READ_BATCH", 3)
    write_everywhere(table)
    if state == "left":
        table.player.do(leave)
    if state == "archived":
        table.gm.do(set_archived, archived=True)
    delete(table.player, strike="on")
    left = stored(table)
    assert "canary" not in left
    assert "Pia" not in left
    assert "Otto stays" in left
    assert not Portrait.objects.exists()
    assert table.wren.rows.count() == 5
    assert "Former member 2" in table.gm.get("table").text
    assert_sound(table.gm)
    assert_sound(table.other)


@pytest.mark.parametrize("gone", ["left", "deleted"])
def test_striking_spares_the_words_of_a_seats_earlier_holder(table, gone):
    seat = table.player.seat.key
    table.player.do(post, text="Pia wrote this")
    table.player.do(leave) if gone == "left" else delete(table.player)
    accept_invite(user=table.outsider.user, code=table.gm.do(create_invite, role="player", seat=seat).code)
    table.outsider.do(post, text="canary")
    delete(table.outsider, strike="on")
    assert "Pia wrote this" in stored(table)
    assert "canary" not in stored(table)


def test_striking_reaches_what_they_wrote_before_leaving_and_coming_back(table):
    table.player.do(post, text="canary")
    table.player.do(leave)
    accept_invite(user=table.player.user, code=table.gm.do(create_invite, role="player").code)
    delete(table.player, strike="on")
    assert "canary" not in stored(table)


def meanwhile(monkeypatch, act):
    """Acts once, when the long part has passed every note and entry."""
    strike = deleting.strike_words_of
    acts = [act]

    def strike_then_act(seat):
        strike(seat)
        if acts:
            acts.pop()()

    monkeypatch.setattr(deleting, "strike_words_of", strike_then_act)


def test_a_note_saved_during_the_deletion_is_refused(table, monkeypatch):
    journal = table.other.do(add_note, title="Log", body="Otto’s", audience="table")
    replies = []
    meanwhile(monkeypatch, lambda: replies.append(table.player.post("save_note", journal, text="canary")))
    delete(table.player, strike="on")
    assert [reply.status_code for reply in replies] == [404]
    assert table.campaign.notes.get().text == "Otto’s"
    assert_sound(table.gm)


def test_words_written_after_joining_again_during_the_deletion_are_struck_too(table, monkeypatch):
    def come_back():
        accept_invite(user=table.player.user, code=table.gm.do(create_invite, role="player").code)
        table.player.do(add_note, title="Log", body="canary", audience="table")
        table.player.do(leave)

    meanwhile(monkeypatch, come_back)
    delete(table.player, strike="on")
    assert "canary" not in stored(table)
    assert table.campaign.notes.get().text == ""
    assert_sound(table.gm)


def test_the_form_says_that_a_journal_is_erased(table):
    form = " ".join(table.player.client.get("/account/").text.split())
    assert "what you put in journals, private notes and sheets" in form


def test_strikes_do_not_tell_which_hidden_rolls_had_words(table):
    rolls = [table.player.roll(table.wren, "Might", task=task, seen_by="gm") for task in ("", "a task")]
    delete(table.player, strike="on")
    struck = [
        entry.raw_facts["target"] for entry in table.campaign.entries.filter(kind="strike").order_by("seq")
    ]
    assert struck == [roll.seq for roll in rolls]


def test_a_wrong_password_changes_nothing(table):
    before = stored(table)
    assert delete(table.player, password="wrong", strike="on").json()["field"] == "password"
    assert stored(table) == before


def test_the_last_gm_must_name_the_next(table):
    table.gm.do(post, text="canary")
    field = f"heir-{table.key}"
    before = stored(table)
    assert field in table.gm.client.get("/account/").text
    for heir in ("", table.gm.seat.key, "\0"):
        assert delete(table.gm, strike="on", **{field: heir}).json()["field"] == field
    assert stored(table) == before
    delete(table.gm, **{field: table.other.seat.key})
    assert table.other.seat.is_gm
    assert not User.objects.named("Mara").exists()


def test_one_of_two_gms_just_goes(table):
    table.gm.do(change_role, seat=table.other.seat.key, role="gm")
    delete(table.gm)
    assert not User.objects.named("Mara").exists()
    assert not table.player.seat.is_gm


def test_a_campaign_with_nobody_else_goes_with_them(table):
    GMSeatFactory(user=table.player.user, name="Her own")
    assert "Her own" in table.player.client.get("/account/").text
    delete(table.player, strike="on")
    assert Campaign.objects.get().key == table.key


def test_the_history_has_one_line_for_all_the_strikes_and_calls_an_erasure_one(table):
    write_everywhere(table)
    before = table.campaign.seq
    delete(table.player, strike="on")
    said = [entry.kind for entry in table.campaign.entries.filter(seq__gt=before).order_by("seq")]
    assert [kind for kind in said if kind != "strike"] == ["seat.leave", "sheet.erase", "seat.strike"]
    history = table.other.get("history").text
    assert "deleted all their words" in history
    assert "deleted the words and portrait" in history
    assert "deleted the words of" not in table.other.get("table").text


def test_no_transaction_of_a_deletion_grows_with_what_was_written(table, monkeypatch):
    for number in range(120):
        table.player.post("say", text=f"Line {number}")
    monkeypatch.setattr("campaigns.services.campaigns._DELETE_BATCH", 10)
    assert max(rows_changed_by_each_transaction(lambda: delete(table.player, strike="on"))) < 70
    assert not User.objects.named("Pia").exists()
