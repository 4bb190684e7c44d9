"""Under a campaign's address."""

from django.urls import include, path

from characters.views import builder, characters, editor, effects, portraits, template

sheet = [
    path("edit/", editor.page, name="editor"),
    path("build/", builder.page, name="builder"),
    path("build/<key:row>/edit", builder.choose, name="choose_rating"),
    path("build/rows", builder.choose_more, name="choose_more"),
    path("rows", editor.add, name="add_row"),
    path("rows/<key:row>/edit", editor.edit, name="edit_row"),
    path("rows/<key:row>/adjust", editor.adjust, name="adjust_tracker"),
    path("rows/<key:row>/move", editor.move, name="move_row"),
    path("rows/<key:row>/remove", editor.remove, name="remove_row"),
    path("rows/<key:row>/menu", effects.row_menu, name="row_menu"),
    path("rows/<key:row>/effect", effects.set_effect, name="set_effect"),
    path("rows/<key:row>/aim", effects.set_aim, name="set_aim"),
    path("rows/<key:row>/give", effects.give, name="give_item"),
    path("conditions", effects.condition_picker, name="conditions"),
    path("conditions/add", effects.add_condition, name="add_condition"),
    path("heading", editor.heading, name="rename_heading"),
    path("save", characters.edit, name="edit_character"),
    path("duplicate", characters.duplicate, name="duplicate_character"),
    path("copy", characters.copy, name="copy_character"),
    path("portrait.webp", portraits.picture, name="portrait"),
    path("portrait", portraits.change, name="set_portrait"),
    path("undo/<seq:seq>", editor.undo, name="undo_removal"),
]

urlpatterns = [
    path("characters/<key:character>/", include(sheet)),
    path("characters/new/", builder.new, name="new_character"),
    path("characters/new/face", builder.new_with_face, name="new_with_face"),
    path("characters/npcs", characters.paste_npcs, name="paste_npcs"),
    path("characters/award", characters.award, name="award"),
    path("template/", template.page, name="template"),
    path("template/edit", template.edit, name="edit_template"),
    path("template/forget", effects.forget_condition, name="forget_condition"),
    path("template/remember/<seq:seq>", effects.remember_condition, name="remember_condition"),
    path("template/fill", template.fill, name="fill_sheets"),
    path("template/starter", template.starter, name="use_starter"),
]
