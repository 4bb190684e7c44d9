from tests.rooms import Route

ROUTES = {
    "ask": Route("gm", {"rating": "Notice", "audience": "table"}),
    "later": Route("spectator"),
}
