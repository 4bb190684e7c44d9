from django.urls import path

from world.heroes import views

urlpatterns = [
    path("heroes/take", views.take, name="take_hero"),
    path("heroes/<key:note>/portrait", views.portrait, name="hero_portrait"),
]
