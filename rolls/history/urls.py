from django.urls import include, path

from rolls.history import views

urlpatterns = [
    path("history/", views.page, name="history"),
    path("history/more", views.more, name="history_more"),
    path("log.csv", views.log_csv, name="log_csv"),
    path("sessions/<seq:number>/recap/", views.recap, name="recap"),
    path("", include("rolls.verifying.urls")),
]
