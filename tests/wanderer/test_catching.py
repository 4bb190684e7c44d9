"""Each check fails when the page is broken in the way that it is there to catch."""

import random

import pytest

from tests.wanderer import moves, sabotage
from tests.wanderer.faults import FRESH, IN_SIGHT, KEPT, SOUND
from tests.wanderer.sabotage import with_script, with_style

BOX = "Write, or roll"


def find(person, label):
    labels = [control["label"] for control in person.controls()]
    return labels.index(label)


def press(walk, person, *labels):
    for label in labels:
        place = find(person, label)
        walk.record(person, moves.use(person, person.controls(), place, "", random.Random(0)))


def write(walk, person, label, text):
    person.type(person.reach(find(person, label)), text, "wq0x", replacing=True)
    walk.record(person, f"types in “{label}”")


def found(walk, check):
    return [finding.fault.kind for finding in walk.findings if finding.fault.check == check]


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_button_that_keeps_its_old_action(start_walk, is_mended):
    walk = start_walk(prepare=None if is_mended else sabotage.with_remembered_addresses())
    # As when a redraw makes it a button that only opens something.
    end = walk.gm.page.get_by_role("button", name="End scene")
    end.evaluate("(button) => button.removeAttribute('hx-post')")
    press(walk, walk.gm, "End scene")
    assert ("a post to /c/*/scenes/*/end that no control promised" in found(walk, FRESH)) != is_mended


@pytest.mark.parametrize("is_mended", [False, True])
def test_a_menu_under_the_banner(start_walk, is_mended):
    walk = start_walk(prepare=None if is_mended else sabotage.with_menus_in_the_page())
    press(walk, walk.gm, "People, settings and your account")
    on_laptop = [finding.fault.kind for finding in walk.findings if finding.who == "Mara"]
    assert ("#banner covers a control in a pop-up" in on_laptop) != is_mended


def test_a_button_that_does_nothing(start_walk):
    walk = start_walk(prepare=with_script("addEventListener('click', (tap) => tap.stopPropagation(), true)"))
    press(walk, walk.gm, "Back")
    assert "a button for /c/*/scenes/*/back sent nothing" in found(walk, FRESH)


def test_another_persons_page_that_is_not_redrawn(start_walk):
    walk = start_walk()
    pia = walk.players[0]
    pia.page.evaluate("document.getElementById('up').id = 'lost'")
    press(walk, walk.gm, "Back")
    [stale] = [finding for finding in walk.findings if finding.fault.kind.startswith("#banner differs")]
    assert stale.who == "Pia"


def test_a_page_that_would_now_be_refused_but_not_one_that_was(start_walk):
    walk = start_walk()
    walk.gm.page.goto(f"{walk.gm.table}history/?session=first")
    walk.record(walk.gm, "filters by nonsense")
    assert found(walk, FRESH) == []
    walk.gm.page.goto(f"{walk.gm.table}history/")
    walk.gm.page.evaluate("history.replaceState(null, '', '?session=first')")
    walk.record(walk.gm, "looks")
    assert found(walk, FRESH) == ["the page stays, though a fresh load gets 422"]


def test_text_that_is_cut_off(start_walk):
    walk = start_walk(prepare=with_style("#feed p { height: 4px; min-height: 0; overflow: hidden }"))
    assert any(kind.endswith("in #feed cuts off its text") for kind in found(walk, IN_SIGHT))


def test_typed_text_that_vanishes(start_walk):
    walk = start_walk(prepare=with_script("Storage.prototype.setItem = () => {}"))
    write(walk, walk.gm, BOX, "wq0x")
    assert found(walk, KEPT) == []
    walk.gm.page.evaluate("document.getElementById('box-text').value = ''")
    walk.gm.page.evaluate("document.getElementById('reading').replaceChildren()")
    walk.record(walk.gm, "looks")
    assert found(walk, KEPT) == ["text typed in the field “text” of /c/*/say is lost"]


def test_a_refusal_that_is_not_shown(start_walk):
    walk = start_walk(prepare=with_style("field-error, #notices { display: none !important }"))
    write(walk, walk.gm, BOX, "/w Nobody wq0x")
    press(walk, walk.gm, "Send")
    assert found(walk, KEPT) == ["a refusal by /c/*/say is not in view"]


def test_a_script_error_and_a_server_error(start_walk, monkeypatch):
    walk = start_walk(prepare=with_script("addEventListener('click', () => { throw new Error('Broken') })"))
    monkeypatch.setattr("table.views.menus.Table", None)
    press(walk, walk.gm, "Add")
    assert "script error: Broken" in found(walk, SOUND)
    assert any(kind.startswith("500 from") for kind in found(walk, SOUND))


def test_a_secret_in_a_players_page(start_walk):
    walk = start_walk()
    otto = walk.players[1]
    secrets = walk.game.secrets_from(otto.name)
    otto.page.evaluate("(words) => document.body.dataset.leak = words", secrets)
    walk.record(otto, "looks")
    assert found(walk, SOUND) == [f"the secret {word} is in a player’s page" for word in secrets]
    assert len(secrets) == 8


def test_a_report_says_how_to_meet_the_fault_again(start_walk):
    walk = start_walk(
        7, prepare=with_script("addEventListener('click', () => { throw new Error('Broken') })")
    )
    press(walk, walk.gm, "Back")
    [finding] = [each for each in walk.findings if each.fault.check == SOUND]
    assert "--seed 7 --steps 1" in finding.report()
    assert "1. Mara presses “Back” in #round" in finding.report()
    assert finding.screenshot.read_bytes().startswith(b"\x89PNG")
