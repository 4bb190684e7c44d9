"""Invites and guests."""

from tests.rooms import Route, gets

ROUTES = {
    **gets("public", "join_free"),
    **gets("account", "choose_password"),
    "join_cover": Route("public", None, 404),
    "join_portrait": Route("public", None, 404),
    "let_back_in": Route("gm", {}, 409),
}
