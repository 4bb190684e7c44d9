from django.urls import path

from scenes.find import views

urlpatterns = [path("find/", views.page, name="find")]
