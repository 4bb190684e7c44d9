"""Under a campaign's address."""

from django.urls import URLPattern, URLResolver, include, path

from scenes.services import cast, scenes, turns
from scenes.views import actions, preparing

member = [
    path("move", actions.move_member, name="move_member"),
    path("turn", actions.gm_action(turns.give_turn), name="give_turn"),
    path("down", actions.mark_down, name="mark_down"),
    path("group", actions.group_member, name="group_member"),
    path("remove", actions.cast_removal(cast.remove_member), name="remove_member"),
]
scene: list[URLPattern | URLResolver] = [
    path("", preparing.scene_page, name="scene"),
    path("edit", actions.edit_scene, name="edit_scene"),
    path("save", actions.save_scene, name="save_scene"),
    path("start", actions.start_scene, name="start_scene"),
    path("end", actions.end_scene, name="end_scene"),
    path("end/undo/<seq:first>/<seq:last>", actions.undo_ending, name="undo_ending"),
    path("remove", actions.remove_scene, name="remove_scene"),
    path("restore", actions.gm_action(scenes.restore_scene), name="restore_scene"),
    path("next", actions.next_turn, name="next_turn"),
    path("back", actions.previous_turn, name="previous_turn"),
    path("stop", actions.gm_action(turns.stop_turns), name="stop_turns"),
    path("order", actions.roll_order, name="roll_order"),
    path("cast/choices", preparing.choices, name="cast_choices"),
    path("cast/add", actions.add_to_cast, name="add_to_cast"),
    path("cast/clear", actions.cast_removal(cast.clear_beaten), name="clear_beaten"),
    path("cast/restore/<seq:seq>", actions.gm_action(cast.restore), name="restore_cast"),
    path("cast/<key:character>/", include(member)),
]
urlpatterns = [
    path("scenes/", preparing.scene_list, name="scenes"),
    path("scenes/new", actions.new_scene, name="new_scene"),
    path("scenes/<key:scene>/", include(scene)),
]
