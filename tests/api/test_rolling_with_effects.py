def test_a_roll_from_a_sheet_takes_its_effects_and_the_scenes_difficulty(table, api):
    table.allow(difficulty=3, target="5 B")
    table.gm.post("add_condition", table.wren, name="Wounded")
    pia = api(table.player)
    stealth, might = (
        pia.read(pia.roll(f"{pia.sheet(table.wren)}/rolls", rating=name)) for name in ("Stealth", "Might")
    )
    assert (stealth["roll"], might["roll"]) == ("d8+d8 vs 3", "3 B")
    assert stealth["facts"]["effects"] == [{"name": "Wounded", "kind": "condition", "steps": -1}]
