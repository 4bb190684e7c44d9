"""Rolling, Back and unsaved text in the engines of Safari and Firefox."""

import pytest
from django.urls import reverse

from tests.browser.conftest import require
from tests.browser.engines import Firefox, WebKit, eventually
from tests.browser.proxy import LOSE_REPLY
from tests.factories import PASSWORD

ROW = "#sheet button.row"


@pytest.fixture(params=[WebKit, Firefox])
def gm(request, proxy, table, tmp_path):
    """A browser in which the GM has signed in."""
    for program in request.param.programs:
        require(program)
    with request.param() as engine:
        engine.open(proxy, tmp_path)
        engine.go(proxy.origin + reverse("sign_in"))
        engine.type("[name=username]", "Mara")
        engine.type("[name=password]", PASSWORD)
        engine.click("main form [type=submit]")
        engine.until("document.body.dataset.account")
        yield engine


def rolls(table):
    return list(table.campaign.entries.filter(kind="roll"))


def follow(engine, path):
    engine.click(f"a[href='{path}']:not(.title, .phone)")
    arrive(engine, path)


def arrive(engine, path):
    loaded = "document.readyState === 'complete' && !document.body.matches('.left')"
    engine.until(f"location.pathname === '{path}' && {loaded}")


def test_a_roll_whose_reply_is_lost_is_made_once_and_shown(gm, proxy, table):
    gm.go(proxy.origin + table.gm.url("sheet", table.wren))
    proxy.treat_posts(LOSE_REPLY)
    gm.click(ROW)
    gm.until("document.getElementById('waiting').textContent.includes('did not answer')")
    proxy.mend()
    shown = gm.until("document.querySelector('#result [data-seq]')?.dataset.seq")
    assert [roll.seq for roll in rolls(table)] == [int(shown)]


def test_back_keeps_the_audience_and_shows_nothing_after_signing_out(gm, proxy, table):
    table.npc("Secret Assassin: Blades 2d10")
    sheet = table.gm.url("sheet", table.wren)
    party = table.gm.url("party")
    gm.go(proxy.origin + sheet)
    follow(gm, table.gm.url("sheet", table.odo))
    gm.click("#roller-audience [value=blind]")
    gm.back()
    arrive(gm, sheet)
    assert gm.value("#roller-audience") == "blind"
    gm.click(ROW)
    assert [roll.audience for roll in eventually(lambda: rolls(table))] == ["gm"]

    follow(gm, party)
    gm.click("#me > button")
    follow(gm, reverse("account"))
    gm.click(f"form[action='{reverse('sign_out')}'] button")
    gm.until("document.readyState === 'complete' && !document.body.dataset.account")
    gm.run("history.go(-2)")
    gm.until(f"location.search.includes('party') && location.pathname === '{reverse('sign_in')}'")
    assert "Assassin" not in gm.run("document.body.textContent")


def test_text_survives_back_and_leaving(gm, proxy, table):
    sheet = table.gm.url("sheet", table.wren)
    notes = table.gm.url("new_note")
    gm.go(proxy.origin + sheet)
    follow(gm, table.gm.url("editor", table.wren))
    gm.type("textarea#notes", "She owes money")
    gm.back()
    gm.until(f"location.pathname === '{sheet}' && document.body.textContent.includes('She owes money')")
    table.wren.refresh_from_db()
    assert table.wren.notes == "She owes money"

    follow(gm, table.gm.url("notes"))
    follow(gm, notes)
    gm.type("#note-editor textarea", "The duke is lying")
    follow(gm, table.gm.url("party"))
    follow(gm, table.gm.url("notes"))
    follow(gm, notes)
    assert gm.value("#note-editor textarea") == "The duke is lying"
