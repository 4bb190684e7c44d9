from django.urls import path

from rolls.luck import views

urlpatterns = [path("luck/", views.page, name="luck")]
