from django.urls import path

from publius.training import views

app_name = "training"
urlpatterns = [
    path("chains/", views.upload, name="upload"),
    path("chains/<uuid:pk>/", views.chain, name="chain"),
    path("chains/<uuid:pk>/train/", views.train, name="train"),
    path("chains/<uuid:pk>/download/<slug:form>/", views.download, name="download"),
    path("chains/<uuid:pk>/delete/", views.delete, name="delete"),
    path("authors/<uuid:pk>/train/", views.new, name="new"),
    path("recipes/<uuid:pk>/forget/", views.forget, name="forget"),
]
