from tests.rooms import Route, gets

ROUTES = {**gets("public", "job"), **gets("account", "job_preview"), "dismiss_job": Route("account", {})}


def furnish(world):
    world.values["job"] = "0" * 12
