"""The routes for people, game sessions and settings, under a campaign's address."""

from django.urls import path

from campaigns.views import people, sessions, settings

urlpatterns = [
    path("people/", people.page, name="people"),
    path("people/<key:seat>/role", people.role, name="change_role"),
    path("people/<key:seat>/remove", people.remove, name="remove_seat"),
    path("people/<key:seat>/link", people.let_back_in, name="let_back_in"),
    path("leave", people.leave, name="leave"),
    path("invites", people.invite, name="invite"),
    path("invites/<key:invite>/revoke", people.revoke, name="revoke_invite"),
    path("sessions/start", sessions.start, name="start_session"),
    path("sessions/end", sessions.end, name="end_session"),
    path("sessions/<seq:number>/edit", sessions.edit, name="edit_session"),
    path("sessions/<seq:number>/move", sessions.move, name="move_session"),
    path("sessions/<seq:number>/split", sessions.split, name="split_session"),
    path("sessions/<seq:number>/join", sessions.join, name="join_session"),
    path("settings/edit", settings.edit, name="edit_setting"),
    path("settings/archive", settings.archive, name="archive_campaign"),
    path("settings/delete", settings.delete, name="delete_campaign"),
]
