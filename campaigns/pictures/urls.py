from django.urls import path

from campaigns.pictures import views

urlpatterns = [
    path("pictures", views.upload, name="upload_picture"),
    path("pictures/<key:picture>", views.show, name="picture"),
]
