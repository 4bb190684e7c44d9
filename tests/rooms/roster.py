def reads(world):
    return [world.table.gm.url("party") + query for query in ("?q=e", "?tag=Villain", "?page=2")]
