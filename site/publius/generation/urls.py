from django.urls import path

from publius.generation import views

app_name = "generation"
urlpatterns = [
    path("write/", views.home, name="home"),
    path("corpora/<uuid:corpus_id>/write/", views.write, name="write"),
    path("corpora/<uuid:corpus_id>/write/text/", views.text_file, name="text"),
    path("corpora/<uuid:corpus_id>/write/keep/", views.keep, name="keep"),
    path("chains/<uuid:chain_id>/write/", views.write, name="write_chain"),
    path("chains/<uuid:chain_id>/write/text/", views.text_file, name="text_chain"),
    path("chains/<uuid:chain_id>/write/keep/", views.keep, name="keep_chain"),
    path("chains/<uuid:chain_id>/source/<int:text>/<int:first>-<int:last>/", views.source, name="source"),
    path("samples/<uuid:pk>/", views.sample, name="sample"),
    path("samples/<uuid:pk>/delete/", views.delete, name="delete"),
]
