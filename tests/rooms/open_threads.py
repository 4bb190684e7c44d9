"""The open threads that the World gathers."""

from world import services


def furnish(world):
    body = "- [ ] Who lit the lantern?\n- [x] Find the silk"
    world.loose_ends = world.table.gm.do(services.add_note, title="Loose ends", body=body, audience="table")


def plant(world, marker):
    table = world.table
    thread = f"- [ ] {marker}"
    body = f"> [!secret]\n> # {marker}\n> {thread}\n\n{world.loose_ends.text}\n\n%%\n{thread}\n%%"
    table.gm.do(services.change_note, key=world.loose_ends.key, body=body)
    told = table.gm.do(services.add_note, title="A debt", body=thread, audience=[table.player.seat.key])
    table.gm.do(services.change_note, key=told.key, body=f"- [x] {marker}\n{thread} again")
    table.player.do(services.add_note, title="Mine", body=thread)
