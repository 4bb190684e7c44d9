from campaigns.pictures.places import used_in
from common.secret_blocks import without_secrets
from world.models import Note, Version

used_in(Note, "text", seen=Note.objects.visible_to, markdown=without_secrets)
used_in(Version, "text", markdown=str, campaign="note__campaign")
