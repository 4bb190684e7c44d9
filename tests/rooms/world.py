"""Notes, their versions and their links."""

from tests.rooms import Route, gets
from world import services

ROUTES = {
    **gets("spectator", "notes note suggest_links about_character"),
    **gets("player", "new_note removed_notes"),
    **gets("gm", "who_knows write_note note_versions"),
    "add_note": Route("player", {"title": "Plot", "audience": "gm"}),
    "preview_note": Route("player", {"text": "[[Tides]]"}),
    "edit_note": Route("gm", {"field": "title", "value": "Changed"}),
    "save_note": Route("gm", {"title": "Changed", "text": "New", "tags": "Clues", "was_text": "New"}),
    "tell_note": Route("gm", {"knows": "on"}),
    "show_note": Route("gm", {}),
    "remove_note": Route("gm", {}),
    "restore_note": Route("gm", {}),
    "restore_version": Route("gm", {}),
}
# Links to nothing, until the secrets are planted.
LINKS = "[[Tides]], [[Wren]], [[The cellar]], [[the informer|someone]], [[Old name]] and [[Pia’s diary]]."
EMBEDS = "![[The cellar]] ![[Tides#Ebb]] ![[Tides#^ebb]] ![[Our journal]] [[Tides#Ebb]] `dice: [[Tides^ebb]]`"
SPELLINGS = """%%
## Ebb
{0}[^ebb] ^ebb
%%

<!-- {0} -->

||{0}||

<div class="gm-only">{0}</div>

> [!spoiler] {0}

```ad-secret
{0}
```

[^ebb]: {0}"""


def furnish(world):
    table = world.table
    tides = world.values["note"]
    gm = table.gm
    gm.do(services.change_note, key=tides, body=f"High at noon. {LINKS}\n\n{EMBEDS}", tags=["Clues"])
    world.sent["version"] = table.campaign.notes.get(key=tides).versions.first().key
    world.journal = table.other.do(services.add_note, title="Our journal", body="Day one.", audience="table")
    table.other.do(services.change_note, key=world.journal.key, body=f"Day one.\n\n{LINKS}")
    world.clue = gm.do(services.add_note, title="A coat", body=LINKS, audience=[table.other.seat.key])
    gm.post("edit_character", table.wren, field="notes", value=LINKS)
    gm.post("edit_session", 1, field="summary", value=LINKS)
    gm.post("say", text=LINKS)


def plant(world, marker):
    table = world.table
    tides = world.values["note"]
    gm = table.gm
    pia = table.player
    text = f"{marker}: [[Tides]], [[Wren]], [[Our journal]]"
    for title in ("The cellar", "Tides", "Wren", "Old name"):
        hidden = gm.do(
            services.add_note, title=title, body=text, tags=[marker, "Clues"], aliases=["Pia’s diary"]
        )
    gm.do(services.change_note, key=hidden.key, title=f"{marker} renamed")
    twin = gm.do(services.add_note, title="Tides", tags=["Clues"])
    gm.do(services.change_note, key=twin.key, title=f"{marker} twin")
    gm.do(services.remove_note, key=twin.key)
    for key in (hidden.key, world.clue.key):
        gm.do(services.set_known, key=key, seat=pia.seat.key, knows=True)
    gm.do(services.show_note, key=hidden.key)
    pia.do(services.add_note, title="Pia’s diary", body=text, tags=[marker])
    informer = table.npc("The informer")
    gm.post("edit_character", informer, field="notes", value=text)
    gm.post("edit_character", informer, field="name", value=f"{marker} informer")
    gm.post("edit_character", table.odo, field="gm_note", value=text)
    for key in (tides, world.journal.key, world.clue.key):
        standing = table.campaign.notes.get(key=key).text
        secrets = f"> [!SECRET] {marker}\n{text}\n\n{standing}\n\n- > [!secret]\n  > [[A coat]] {marker}"
        body = f"---\nstatus: {marker}\n---\n{SPELLINGS.format(marker)}\n\n{secrets}"
        gm.do(services.change_note, key=key, body=body)
    gm.do(services.change_note, key=tides, folder=marker)


def reads(world):
    api = f"/api/campaigns/{world.table.key}/notes"
    keys = (world.values["note"], world.journal.key, world.clue.key)
    return [
        api,
        *(f"/api/notes/{key}" for key in keys),
        *(world.url(name, note=key) for name in ("note", "write_note", "note_versions") for key in keys[1:]),
        *(f"{world.url('notes')}?{query}" for query in ("tag=Clues", "tag=", "q=zyz", "q=tides", "q=diary")),
        *(
            f"{world.url(name, note=keys[1])}?at={at}"
            for name in ("note", "write_note")
            for at in ("~2", "Zyz")
        ),
        f"{world.url('note')}?find=zyz&contents=all",
        *(f"{world.url('suggest_links')}?q={typed}" for typed in ("t", "zyz", "old")),
        *(f"{world.url('new_note')}?link={title}" for title in ("The+cellar", "Old+name", "Tides")),
    ]
