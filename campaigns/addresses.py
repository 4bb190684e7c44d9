"""The addresses of a campaign's things. Their pages gather several rooms, so higher ones supply the views."""

from functools import partial

from django.urls import path

invite = partial(path, "join/<slug:code>/", name="join")

# These are under the campaign's address.
campaign = partial(path, "", name="table")
download = partial(path, "campaign.zip", name="export_campaign")
game_session = partial(path, "sessions/<seq:number>/recap/", name="recap")
picture_as_map = partial(path, "pictures/<key:picture>/map/", name="picture_map")
entry = partial(path, "log/<seq:seq>/", name="entry")
log_as_history = partial(path, "history/", name="history")
log_as_chronicle = partial(path, "chronicle/", name="chronicle")
