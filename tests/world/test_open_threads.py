"""The threads that the World lists, and that a recap is told of."""

from bs4 import BeautifulSoup
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.archives.zips import exported, imported
from world.services import add_note, change_note, remove_note
from world.threads.news import threads_between


def listed(member):
    links = BeautifulSoup(member.get("notes").text, "html.parser").select("#threads li a")
    return {link.span.text: link["href"] for link in links}


def told(member, first=1, last=None):
    campaign = member.seat.campaign
    return {each.words: each.was_closed for each in threads_between(campaign, first, last or campaign.seq)}


def write(table, body, audience="table"):
    return table.gm.do(add_note, title="Loose ends", body=body, audience=audience)


def test_each_reader_gets_the_open_threads_that_they_may_see(table):
    body = "# Gull Point\n\n- [ ] Who *lit* it? ||The keeper||\n- [x] Done\n\n~~~\n- [ ] Code\n~~~"
    note = write(table, f"{body}\n\n> [!secret]\n> - [ ] The bribe")
    write(table, "- [ ] The debt", [table.player.seat.key])
    assert listed(table.other) == {
        "Who lit it?": f"{table.other.url('note', note)}?at=at-gull-point~1#at-gull-point"
    }
    assert list(listed(table.player)) == ["Who lit it?", "The debt"]
    assert list(listed(table.gm)) == ["Who lit it?", "The debt"]


def test_listing_them_reads_no_notes_text(table):
    write(table, "- [ ] Where is the silk?")
    with CaptureQueriesContext(connection) as made:
        assert listed(table.other)
    assert not any('"world_note"."text"' in query["sql"] for query in made)


def test_the_log_tells_when_the_table_saw_a_thread_opened_and_closed(table):
    note = write(table, "- [ ] Who lit the lantern?\n- [x] Long done", "gm")
    hidden = table.last.seq
    table.gm.do(change_note, key=note.key, audience="table")
    shared = table.last.seq
    table.gm.do(
        change_note, key=note.key, body="- [ ] The silk\n- [x] Who lit the lanterns?\n- [x] Long done"
    )
    assert told(table.gm, last=hidden) == {}
    assert told(table.gm, last=shared) == {"Who lit the lanterns?": False}
    assert told(table.gm, shared + 1) == {"The silk": False, "Who lit the lanterns?": True}
    assert told(imported(table.outsider, exported(table.gm))) == told(table.gm)


def test_what_is_struck_made_secret_or_taken_back_is_no_longer_told(table):
    journal = table.player.do(add_note, title="Journal", body="- [ ] Kept", audience="table")
    before = table.last.seq
    table.player.do(change_note, key=journal.key, body="- [ ] Kept\n- [ ] Rude")
    secret, withdrawn, removed = (write(table, f"- [ ] {words}") for words in ("Plot", "Debt", "Slip"))
    assert list(told(table.gm)) == ["Kept", "Rude", "Plot", "Debt", "Slip"]
    table.gm.post("strike", before + 1)
    table.gm.do(change_note, key=secret.key, body="> [!secret]\n> - [ ] Plot")
    table.gm.do(change_note, key=withdrawn.key, audience="gm")
    table.gm.do(remove_note, key=removed.key)
    assert list(told(table.gm)) == ["Kept"]
