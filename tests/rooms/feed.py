from tests.rooms import Route

ROUTES = {
    "ask": Route("gm", {"rating": "Notice", "audience": "table"}),
    "ask_contest": Route("gm", {"rating_1": "Might", "audience": "table"}),
    "later": Route("spectator"),
    "ask_again": Route("gm", {}),
}
