"""A vault is imported with a secret wherever one can stand, and shared, and then everything is read."""

from table.screen import showing
from tests.rooms.exploring import drawn
from tests.routes import Furnished
from tests.test_leaks import MARKER
from tests.test_leaks_in_writing import what_is_read
from tests.world.test_vault import bring, export
from world import services

MAYOR = f"""---
title: Mayor
image: "[[{MARKER} face.png]]"
plot: {MARKER}
---
## Manner %%{MARKER}%%
![[{MARKER} map.png|300]] <img src="{MARKER} map.png"> [[{MARKER}/Lair#{MARKER}|a cave]] [[Inn#{MARKER}]]

![[{MARKER}/Lair#{MARKER}]]

![[{MARKER}/Inn]]

![[Inn#{MARKER}]]

Kind. %%{MARKER}%% <!-- {MARKER} --> ||{MARKER}|| <span class="secret">{MARKER}</span>

```ad-secret
{MARKER}
```

<section class="secret">
![[{MARKER} plan.png]]
</section>
"""
VAULT = {
    f"{MARKER}/{MARKER} mayor.md": MAYOR,
    f"{MARKER}/Inn.md": f"Twelve beds.\n\n> [!secret] {MARKER}\n> ## {MARKER}\n\n%%\n## {MARKER}\n%%",
    f"{MARKER}/Lair.md": f"## {MARKER}\n{MARKER}",
    **{f"{MARKER} {name}.png": drawn() + MARKER.encode() for name in ("face", "map", "plan")},
}


def test_a_shared_note_gives_away_nothing_else_of_its_vault(table):
    world = Furnished(table)
    bring(table.gm, VAULT)
    for title in ("Inn", "Mayor"):
        shared = table.campaign.notes.get(title=title)
        table.gm.do(services.change_note, key=shared.key, audience="table")
    table.gm.do(services.show_note, key=shared.key)
    files = export(table.other)
    pages = what_is_read(world, table.other) | {
        "page": table.other.get("note", shared).text,
        "found": table.other.get("find", q="kind").text,
        "screen": str(showing.context(table.campaign)["note"]),
        "export": str(files),
    }
    assert [url for url, page in pages.items() if MARKER in page and MARKER not in url] == []
    assert [name for name in ("page", "found", "screen", "export") if "Kind." not in pages[name]] == []
    assert "Mayor" not in table.other.get("find", q=MARKER).text
    keys = dict(table.campaign.originals.values_list("path", "picture"))
    assert f"pictures/{keys[f'{MARKER} face.png']}.webp" in files
    assert table.other.get("picture", keys[f"{MARKER} plan.png"]).status_code == 404
