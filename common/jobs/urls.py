from django.urls import path

from common.jobs import previews, views

urlpatterns = [
    path("jobs/<key:job>/", views.bar, name="job"),
    path("jobs/<key:job>/preview", previews.poll, name="job_preview"),
    path("jobs/<key:job>/dismiss", views.dismiss, name="dismiss_job"),
]
