from django.urls import path

from world.tables import views

urlpatterns = [
    path("notes/<key:note>/roll", views.roll, name="roll_table"),
]
