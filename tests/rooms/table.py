from tests.rooms import gets

ROUTES = gets("gm", "everyone_menu order_menu contest_menu add_menu scenes_menu member_menu")
