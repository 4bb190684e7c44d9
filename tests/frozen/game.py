"""A short game that makes every kind of entry, and something of everything that an archive holds."""

from datetime import UTC, datetime, timedelta
from io import BytesIO
from unittest.mock import patch

from PIL import Image

from campaigns.pictures.covers import Cover
from campaigns.pictures.pins import Pin
from campaigns.pictures.services import store
from campaigns.services import campaigns, invites, sessions
from characters.aims import Aim
from characters.effects import Effect
from characters.files.importing import import_file
from characters.services import characters, conditions, items, portraits, rows, starting
from characters.sheets import clean_line
from common import db
from common.pictures import read_picture, read_sizes
from common.text import Edit
from notify.discord import services as discord
from rolls.aiming.applying import apply_impact
from rolls.aiming.helping import help_friend
from rolls.services import mistakes
from scenes.clocks import services as clocks
from scenes.maps import covering
from scenes.maps import services as maps
from scenes.services import cast, extras, scenes, turns
from story.drafts import NARRATOR
from story.revealing import reveal
from story.services import edit_post, post
from story.stars.services import set_star
from table.prep.places import Place
from table.prep.script import Script
from table.prep.services import use_line
from table.screen import services as screens
from tests.archives.zips import pack
from tests.cast import Member, Table
from tests.history.verify import playing
from tests.rooms.aiming import hit
from twofold.accounts import guests
from twofold.accounts.deleting import delete_account
from twofold.accounts.services import rename
from twofold.archives.importing import import_campaign
from twofold.archives.writing import archive
from twofold.backups.restoring import mark_restored
from world import services as notes
from world.heroes.services import take_hero
from world.reveals.keys import keyed_secrets
from world.tables.oracle import ask_oracle
from world.threads.ticking import threads_in, tick_thread
from world.vault.importing import import_vault
from world.vault.planning import Vault
from world.vault.reading import Zipped


def play():
    """Returns the GM's seat."""
    table = moved(Table())
    playing.play(table)
    playing.keep_house(table)
    for part in (
        equip,
        explore,
        fight,
        run_the_prep,
        take_aim,
        tell_the_story,
        look_back,
        broadcast,
        take_in_guests,
        meet_trouble,
    ):
        part(table)
    return table.gm.seat


def png():
    Image.new("RGB", (8, 8), "teal").save(picture := BytesIO(), "PNG")
    return picture.getvalue()


def moved(table):
    """The same people, in the campaign's imported copy."""
    old = table.campaign
    file = BytesIO(b"".join(archive(table.gm.user, old.key)))
    table.key = table.gm.campaign = import_campaign(user=table.gm.user, file=file).campaign.key
    for member in (table.player, table.other, table.spectator):
        invite = table.gm.do(
            invites.create_invite, role=member.seat.role, seat=member.seat.key, same_person=True
        )
        invites.accept_invite(user=member.user, code=invite.code)
        member.campaign = table.key
    table.outsider.campaign = table.key
    table.wren, table.odo = (table.campaign.characters.get(name=name) for name in ("Wren", "Odo"))
    campaigns.mark_for_deletion(old)
    campaigns.purge(old)
    return table


def equip(table):
    gm = table.gm
    player = table.player
    wren = table.wren.key
    with patch("characters.files.importing._ROWS_AT_ONCE", 20):  # Only a large import has its own kind.
        import_file(gm.user, table.key, b"Tam: Might 3")
    gm.do(starting.fill_sheet, key=table.odo.key)
    player.do(portraits.set_portrait, key=wren, **read_picture(png())._asdict())
    charm = player.do(rows.add_row, character=wren, line=clean_line("item", "Charm", "1d6 luck", quantity=2))
    player.do(items.set_effect, character=wren, key=charm.key, effect=Effect(1, 0, ("Sailing",), True))
    player.do(items.give, character=wren, key=charm.key, to=table.odo.key, quantity=1)
    soaked = clean_line("condition", "Soaked", effect=Effect(-1), ends_with_scene=True)
    gm.do(conditions.apply_new, character=wren, line=soaked)
    gm.do(conditions.forget, name="Soaked")
    gm.do(conditions.remember_again, seq=table.last.seq)


def explore(table):
    gm = table.gm
    chart = store(table.campaign, read_sizes(png())).key
    gm.do(campaigns.change_setting, edit=Edit("cover", chart))
    gm.do(campaigns.change_setting, edit=Edit("starting_steps", "5"))
    body = f"![The reef](picture:{chart})\n\nSee the [[Map]].\n\n> [!secret]\n> The light is false."
    reef = gm.do(notes.add_note, title="Reef", body=body, tags=["place"], aliases=["The Apron"]).key
    gm.do(notes.set_known, key=reef, seat=table.player.seat.key, knows=True)
    gm.do(notes.show_note, key=reef)
    gm.do(notes.change_note, key=table.campaign.notes.get(title="Map").key, title="Chart", tags=["thing"])
    import_vault(gm.user, Vault(gm.seat, Zipped(BytesIO(pack({"Gull Point.md": "North of the [[Reef]]."})))))
    gm.do(ask_oracle, question="Is the tide out?", likelihood="Even", seen_by="table")


def fight(table):
    gm = table.gm
    vhey = table.npc("Vhey: Blades d10+d12")
    gm.do(scenes.remove_scene, scene=gm.do(scenes.prepare_scene, title="Never played").key)
    quay = gm.do(scenes.prepare_scene, title="The Quay").key
    gm.do(scenes.start_scene, scene=quay)
    gm.do(scenes.end_scene, scene=quay)
    gm.do(characters.set_shown, key=vhey.key)
    cursed = clean_line("item", "Cursed blade", effect=Effect(1))
    gm.do(rows.add_row, character=vhey.key, line=cursed)
    joining = [table.wren, vhey, extras.from_line(gm.seat, "Wrecker ×2: Blades 2d8, Health 5/5")]
    scene = gm.do(scenes.prepare_scene, title="The False Light", joining=joining).key
    gm.do(scenes.start_scene, scene=scene)
    gm.do(scenes.edit_scene, scene=scene, edit=Edit("difficulty", "3"))
    gm.do(scenes.edit_scene, scene=scene, edit=Edit("words", "On the [[Reef]], at night."))
    gm.do(turns.next_turn, scene=scene)
    gm.roll(vhey, "Blades")
    gm.do(cast.mark_down, scene=scene, character=vhey.key, down=True)
    clock = gm.do(clocks.add_clock, name="The tide turns", segments="4", scene=scene).key
    gm.do(clocks.tick_clock, key=clock, by=2)
    for field, value in (("segments", "6"), ("hidden", "on"), ("hidden", "off")):
        gm.do(clocks.edit_clock, key=clock, edit=Edit(field, value))


def run_the_prep(table):
    gm = table.gm
    plan = store(table.campaign, read_sizes(png())).key
    body = f"![](picture:{plan})\n\n- [ ] Who lit it?\n\n> [!secret] Vhey did.\n\n"
    note = gm.do(notes.add_note, title="Prep", body=body, audience="table")
    picture = Script(gm.seat, note).cues_in((0, len(note.text)))[0][-1]
    gm.do(use_line, place=Place(f"notes/{note.key}/"), line=picture.line)
    gm.do(reveal, note=note.key, secret=keyed_secrets(note.text)[0].key, to=[table.player.seat.key])
    gm.do(tick_thread, key=note.key, thread=next(threads_in(note.text)).key, done=True)
    gm.do(notes.add_note, title="The long log", body="\n\n".join(f"Day {day}. Fog." for day in range(2000)))
    gm.do(covering.add_cover, picture=plan, cover=Cover(0, 0, 0.3, 0.3))
    gm.do(covering.add_pin, picture=plan, pin=Pin(0.5, 0.8, "note", note.key))
    scene = table.campaign.scene
    gm.do(maps.set_map, scene=scene, picture=plan, shown=True)
    gm.do(maps.move, scene=scene, character=table.wren.key, x=0.7, y=0.5)
    for service in (covering.add_cover, covering.remove_cover):
        gm.do(service, picture=plan, cover=Cover(0.5, 0, 0.2, 0.2))


def take_aim(table):
    gm = table.gm
    brute = table.npc("Brute: Might 3, Health 900/900, Club (Might 1d4)")
    gm.do(characters.set_shown, key=brute.key)
    gm.do(items.set_aim, character=brute.key, key=brute.rows.get(name="Club").key, aim=Aim("Might", "1d6"))
    gm.do(characters.set_foe_term, key=brute.key, edit=Edit("difficulty", "3"))
    roll = hit(gm, brute, brute, "Club")
    gm.do(apply_impact, seq=roll.seq)
    gm.do(mistakes.void_roll, seq=roll.seq, reason="It hit itself")
    table.player.roll(table.wren, "Stealth", task="Slip past", faces="1 1")
    table.other.do(help_friend, friend=table.wren.key)


def look_back(table):
    gm = table.gm
    table.player.type("d8+d10 vs 2")
    seq = table.player.type("d8+d10 vs 2").seq
    for member, starred in ((gm, True), (table.other, True), (gm, False)):
        member.do(set_star, seq=seq, starred=starred)
    number = table.campaign.game_sessions.latest("first").number
    later = gm.do(sessions.split_session, number=number, at=seq)
    gm.do(sessions.join_session, number=later.number, into=number)


def tell_the_story(table):
    table.gm.do(post, text="The beam swings past the [[Reef]], @Pia.", character=NARRATOR)
    jump = "[[/r Stealth vs 2 # Zoë’s long shot 🎲]]"
    seq = table.player.do(post, text=f"She jumps. {jump}", character=table.wren.key).seq
    table.player.do(edit_post, seq=seq, text=f"She *leaps*. {jump}")
    table.player.do(post, text="/w I know that voice.")


def broadcast(table):
    """It ends disconnected, so that a server which opens the site has nowhere to post."""
    gm = table.gm
    (screen, _) = screens.new_screen()
    gm.do(screens.pair_screen, code=screen.code)
    gm.do(screens.clear_screen)
    gm.do(screens.revoke_screen, key=screen.key)
    gm.do(discord.connect, address=f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 68}")
    gm.do(discord.mirror_posts, mirrored=True)
    gm.do(discord.disconnect)


def take_in_guests(table):
    """Ulla stays a guest, and Nia does not."""
    invite = table.gm.do(invites.create_invite, role="player")
    for name in ("Ulla", "Nia"):
        with db.atomic():
            guest = guests.create_guest(invite=invite, name=name, nonce=name)
            seat = invites.accept_invite(user=guest, code=invite.code)
    hero = table.gm.do(notes.add_note, title="Lark", body="---\nhero: true\n---\nBows 2d10", audience="gm")
    Member(guest, table.key).do(take_hero, key=hero.key)
    guest = guests.let_back_in(code=table.gm.do(invites.create_guest_link, seat=seat.key).code, nonce="again")
    guests.choose_password(guest=guest, name="Nia", hashed=table.gm.user.password, device="")


def meet_trouble(table):
    rename(user=table.other.user, name="Ottoline")
    delete_account(user=table.outsider.user, strike=True, heirs={})
    yesterday = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%dT%H:%M:%S}.000Z"
    with patch("campaigns.log.append.now", return_value=yesterday):
        table.player.type("d8+d10 vs 2")
    table.gm.do(mistakes.void_roll, seq=table.player.type("d8+d10 vs 2").seq, reason="The wrong dice")
    mark_restored()
