from tests.rooms import gets

ROUTES = gets("gm", "ask_odds order_menu add_menu scenes_menu member_menu")
