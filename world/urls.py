"""Under a campaign's address."""

from django.urls import path

from world.views import reading, writing

urlpatterns = [
    path("notes/", reading.page, name="notes"),
    path("notes/who-knows/", reading.grid, name="who_knows"),
    path("notes/removed/", reading.removed, name="removed_notes"),
    path("notes/names", reading.suggest, name="suggest_links"),
    path("notes/new", writing.new, name="new_note"),
    path("notes/add", writing.add, name="add_note"),
    path("notes/preview", writing.preview, name="preview_note"),
    path("notes/<key:note>/", reading.page, name="note"),
    path("notes/<key:note>/write/", writing.editor, name="write_note"),
    path("notes/<key:note>/save", writing.save, name="save_note"),
    path("notes/<key:note>/edit", writing.edit, name="edit_note"),
    path("notes/<key:note>/tick", writing.tick, name="tick_thread"),
    path("notes/<key:note>/tell", writing.set_known, name="tell_note"),
    path("notes/<key:note>/show", writing.show, name="show_note"),
    path("notes/<key:note>/remove", writing.remove, name="remove_note"),
    path("notes/<key:note>/restore", writing.restore, name="restore_note"),
    path("notes/<key:note>/versions/", writing.versions, name="note_versions"),
    path("notes/<key:note>/versions/restore", writing.restore_version, name="restore_version"),
]
