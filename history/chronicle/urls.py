from django.urls import path

from campaigns import addresses
from history.chronicle import views

urlpatterns = [
    addresses.log_as_chronicle(views.page),
    path("chronicle.md", views.download, name="chronicle_md"),
    path("chronicle.zip", views.download_zip, name="chronicle_zip"),
]
