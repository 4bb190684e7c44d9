from tests.rooms import Route, gets

WRITTEN = {"text": "Hello", "character": "", "to": "table"}
ROUTES = {
    "say": Route("player", WRITTEN),
    "read_box": Route("player", WRITTEN),
    **gets("player", "suggest_people suggest_commands"),
}
