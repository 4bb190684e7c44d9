"""Game sessions in the API. Their pages are in `tests.routes`, and `test_leaks` has a test of Previously."""


def reads(world):
    return [f"/api/campaigns/{world.table.key}/sessions"]
