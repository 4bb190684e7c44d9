"""Every address, who may use it, and a request that succeeds for them."""

from io import BytesIO

from django.urls import get_resolver, reverse
from PIL import Image

from campaigns.services import invites, sessions
from characters.services.portraits import set_portrait
from rolls.models import Mark
from rolls.services import calls
from rolls.services.rolling import Attempt
from rolls.terms import Terms
from tests.rooms import Route, gets, offered
from twofold.accounts.links import sign_in_path
from twofold.api.tokens import create_token
from world import services as notes

# From the most open to the least. An owner is the player of the character in the address.
LEVELS = ("public", "account", "spectator", "player", "owner", "gm")
EDIT = {"field": "name", "value": "Changed"}
ROLL = {"audience": "table"}


ROUTES = {
    **gets("public", "home start join link manifest healthz odds sign_in sign_up sign_out account_deleted"),
    **gets("public", "api_docs api_schema"),
    **gets("account", "account download_account new_campaign import_campaign"),
    **gets("spectator", "table sheet party earlier waiting entry live news people sessions"),
    **gets("spectator", "history history_more recap luck verify log_csv log_jsonl"),
    **gets("spectator", "portrait export_character print_character export_party"),
    **gets("player", "new_character import_characters"),
    **gets("owner", "editor"),
    **gets("gm", "settings template discord export_campaign"),
    "sample": Route("account", {}),
    "create_token": Route("account", {"label": "Bot"}),
    "revoke_token": Route("account", {}),
    "change_name": Route("account", {"username": "Changed", "name": "Changed", **EDIT}),
    "change_password": Route("account", {}, 422),
    "delete_account": Route("account", {}, 422),
    "seen": Route("spectator", {"seen": "0-1"}),
    "leave": Route("spectator", {}),
    "say": Route("player", {"text": "Hello", "character": "", "to": "table"}),
    "roll": Route("owner", ROLL),
    "answer_call": Route("owner", {}),
    "edit_character": Route("owner", EDIT),
    "duplicate_character": Route("owner", {}),
    "copy_character": Route("owner", {}),
    "set_portrait": Route("owner", {"remove": ""}),
    "add_row": Route("owner", {"kind": "ability", "name": "Blades"}),
    "edit_row": Route("owner", EDIT),
    "adjust_tracker": Route("owner", {"by": 1}),
    "move_row": Route("owner", {"to": "up"}),
    "remove_row": Route("owner", {}),
    "undo_removal": Route("owner", {}, 409),
    "rename_heading": Route("owner", {"field": "ability", "value": "Trade", "was": "Skills"}),
    "clear_mark": Route("gm", {}),
    "answer_all": Route("gm", {}),
    "cancel_call": Route("gm", {}),
    "void": Route("gm", {"reason": "Slip"}),
    "rejudge": Route("gm", {"meant": "4"}),
    "reveal": Route("gm", {}),
    "strike": Route("gm", {}),
    "paste_npcs": Route("gm", {"npcs": "Cook"}),
    "award": Route("gm", {"count": 1}),
    "edit_template": Route("gm", {"field": "abilities", "value": "Stealth"}),
    "use_starter": Route("gm", {"starter": "Modern"}),
    "change_role": Route("gm", {"value": "player"}),
    "remove_seat": Route("gm", {}),
    "invite": Route("gm", {"role": "gm"}),
    "revoke_invite": Route("gm", {}),
    "start_session": Route("gm", {}, 409),
    "end_session": Route("gm", {}),
    "move_session": Route("gm", {}),
    "split_session": Route("gm", {"at": "2000-01-01T00:00"}, 422),
    "join_session": Route("gm", {"into": 9}, 409),
    "edit_session": Route("gm", {"field": "title", "value": "Changed"}),
    "edit_setting": Route("gm", EDIT),
    "archive_campaign": Route("gm", {"archived": "on"}),
    "delete_campaign": Route("gm", {"name": "The Salt Marches"}),
    "connect_discord": Route("gm", {}, 422),
    "disconnect_discord": Route("gm", {}),
}
for routes in offered("ROUTES"):
    ROUTES |= routes
# The API's routes sit behind this one name, and take tokens.
API = "api"


def parameters():
    """Each named address's parameters."""
    names = get_resolver().reverse_dict
    return {name: names[name][0][0][1] for name in names if isinstance(name, str)}


class Furnished:
    """The cast's campaign with one of everything that an address can name."""

    def __init__(self, table):
        gm = table.gm
        wren = table.wren
        wren.rows.filter(name="Sailing").update(heading="Skills")
        gm.do(sessions.start_session, title="Low Tide")
        roll = table.player.roll(wren, "Stealth", task="the vault door")
        Mark.objects.get_or_create(character=wren, seq=roll.seq, defaults={"task_seq": roll.seq})
        Image.new("RGB", (8, 8)).save(webp := BytesIO(), "WEBP")
        gm.do(set_portrait, key=wren.key, webp=webp.getvalue())
        invite = gm.do(invites.create_invite, role="player")
        asked = {"kind": "ability", "rating": "Notice", "terms": Terms(), "attempt": Attempt()}
        self.table = table
        self.blind = table.player.type("3", seen_by="blind").seq
        self.tokens = {}
        self.values = {
            "campaign": table.key,
            "character": wren.key,
            "row": wren.rows.get(name="Health").key,
            "seat": table.spectator.seat.key,
            "invite": invite.key,
            "code": invite.code,
            "note": gm.do(notes.add_note, title="Tides", body="High at noon.", audience="table").key,
            "call": gm.do(calls.call_for, characters=[wren.key], **asked).key,
            "seq": roll.seq,
            "before": 999_999,
            "number": 1,
            "view": "rolls",
            "token": "0" * 12,
        }
        self.link = sign_in_path(table.outsider.user)
        self.sent = {
            "row": f"{wren.key}:",
            "character": wren.key,
            "to": table.key,
        }
        for furnish in (*offered("furnish"), *offered("finish")):
            furnish(self)

    def url(self, name, **other):
        if name == "link":
            return self.link
        values = self.values | ({"seq": self.blind} if name == "reveal" else {}) | other
        return reverse(name, kwargs={each: values[each] for each in parameters()[name]})

    def token(self, member):
        if member not in self.tokens:
            self.tokens[member] = create_token(user=member.user, name="test")
        return {"Authorization": f"Bearer {self.tokens[member]}"}
