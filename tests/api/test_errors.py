import pytest

from scenes.clocks.services import add_clock
from scenes.services.scenes import prepare_scene
from story.services import post
from twofold.api.routes import schema
from world.services import add_note

NONCE = "n" * 16


@pytest.mark.parametrize(
    ("body", "says"),
    [
        (b"", "Send a JSON object"),
        (b"null", "Send a JSON object"),
        (b"[1]", "Send a JSON object"),
        (b'{"roll": ', "not valid JSON, at line 1"),
        (b"\xff\xfe{}", "not UTF-8"),
        (b"[" * 100_000, "too deep"),
        (b'{"audience": "blind", "audience": "table"}', "twice"),
        (b'{"\\ud800": 1}', ""),
        (b'{"roll": "\\ud800", "nonce": "nnnnnnnnnnnnnnnn"}', "roll: "),
        ({}, "nonce: This is required. roll: This is required."),
        ({"roll": 3, "nonce": NONCE}, "roll: Input should be a valid string"),
        ({"roll": "3", "nonce": "n" * 15}, "nonce: String should have at least 16"),
        ({"roll": "3", "nonce": "n" * 65}, "nonce: String should have at most 64"),
        ({"roll": "3", "nonce": "\0" * 16}, "nonce: A nonce is 16 to 64 printable"),
        ({"roll": "3", "nonce": NONCE, "audiance": "blind"}, "audiance: This key is unknown"),
        ({"roll": "3", "nonce": NONCE, "audience": None}, "'table', 'gm' or 'blind'"),
        ({"roll": "3", "nonce": NONCE, "task": "a\0"}, "control character"),
        ({"roll": "3", "nonce": NONCE, "task": "a" * 201}, "the most is 200"),
        ({"roll": "2d20kh1", "nonce": NONCE}, "roll: "),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_bad_body_names_its_fault_and_rolls_nothing(table, api, refused, body, says):
    seq = table.campaign.seq
    assert says in refused(api(table.player).send("~/rolls", body), 422)
    assert table.campaign.seq == seq


def test_a_body_past_the_limit_is_refused(table, api, refused, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 100
    for path in ("~/rolls", "~/characters"):
        assert "too large" in refused(api(table.player).post(path, name="a" * 200), 400)


@pytest.mark.parametrize("path", ["nothing", "campaigns/1/log", "characters/wren", "~/log/", "a%0Ab"])
def test_an_unknown_address_is_a_404(table, api, refused, path):
    assert refused(api(table.gm).get(path), 404)


def test_a_wrong_method_names_the_right_one(table, api, refused):
    response = api(table.gm).get("~/rolls")
    assert refused(response, 405) == "This route does not take GET. Use POST."
    assert response["Allow"] == "POST"


def test_too_many_rolls_is_a_429(table, api, refused, settings, monkeypatch):
    settings.ROLLS_PER_MINUTE = 1
    monkeypatch.setattr("rolls.services.rolling.time.time", lambda: 1_800_000_000)
    caller = api(table.player)
    caller.read(caller.roll(roll="3"))
    assert "Wait a moment" in refused(caller.roll(roll="3"), 429)


def test_every_route_but_odds_needs_a_token_and_hides_a_campaign_from_strangers(table, api, client, refused):
    stranger = api(table.outsider)
    ids = {"campaign": table.key, "character": table.key + table.wren.key, "call": "0" * 12, "code": "wrong"}
    ids |= {
        "scene": table.key + table.gm.do(prepare_scene, title="Ambush").key,
        "note": table.gm.do(add_note, title="Tides", audience="table").key,
        "clock": table.gm.do(add_clock, name="The tide", segments="4").key,
        "post": table.player.do(post, text="Ahoy").seq,
        "friend": table.odo.key,
        "seq": table.last.seq,
        "picture": "0" * 12,
        "secret": "0" * 12,
    }
    bodies = {
        "roll_notation": {"roll": "3", "nonce": NONCE},
        "roll_from_sheet": {"rating": "Might", "nonce": NONCE},
        "answer_call": {"nonce": NONCE},
        "create_invite": {"role": "gm"},
        "add_character": {"name": "Spy"},
        "import_characters": {"name": "Spy"},
        "change_tracker": {"name": "Health", "change": "-1", "nonce": NONCE},
        "show_character": {"shown": "face"},
        "create_scene": {"title": "Ambush"},
        "create_clock": {"name": "The tide", "segments": 4},
        "tick_clock": {"by": 1, "nonce": NONCE},
        "add_note": {"title": "Tides", "text": ""},
        "change_note": {"title": "Tides"},
        "reveal_secret": {"readers": "table", "nonce": NONCE},
        "set_map": {},
        "move": {"x": 0.5, "y": 0.5},
        "write_post": {"text": "Ahoy", "nonce": NONCE},
        "edit_post": {"text": "Ahoy", "nonce": NONCE},
    }
    for path, methods in schema("/api/")["paths"].items():
        for method, operation in methods.items():
            url = path.format(**ids)
            body = bodies.get(operation["operationId"], {"nonce": NONCE})
            if path != "/api/odds":
                refused(getattr(client, method)(url), 401)
            if "{" in path:
                refused(
                    getattr(stranger.client, method)(
                        url, None if method == "get" else body, content_type="application/json"
                    ),
                    404,
                )


def test_a_page_on_another_site_may_call_with_a_token_but_never_a_cookie(table, api, client):
    asking = client.options("/api/campaigns", headers={"Access-Control-Request-Method": "POST"})
    assert asking.status_code == 204
    assert "Authorization" in asking["Access-Control-Allow-Headers"]
    response = api(table.gm).get("campaigns")
    assert response["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Credentials" not in response
    assert not response.cookies
