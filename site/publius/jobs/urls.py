from django.urls import path

from publius.jobs import views

app_name = "jobs"
urlpatterns = [
    path("", views.home, name="home"),
    path("progress/", views.subject, name="subject"),
    path("cancel/", views.cancel_all, name="cancel-all"),
    path("<uuid:pk>/", views.job, name="job"),
    path("<uuid:pk>/progress/", views.progress, name="progress"),
    path("<uuid:pk>/cancel/", views.cancel, name="cancel"),
    path("<uuid:pk>/retry/", views.retry, name="retry"),
    path("<uuid:pk>/dismiss/", views.dismiss, name="dismiss"),
]
