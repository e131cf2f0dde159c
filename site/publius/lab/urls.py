from django.urls import path

from publius.lab import editing, pagerank, views

app_name = "lab"
urlpatterns = [
    path("lab/", views.home, name="home"),
    path("lab/integers/", views.integers, name="integers"),
    path("lab/new/<slug:kind>/", editing.new, name="new"),
    path("lab/from-chain/<uuid:pk>/", editing.from_chain, name="from_chain"),
    path("lab/chains/<uuid:pk>/edit/", editing.edit, name="edit"),
    path("lab/chains/<uuid:pk>/delete/", editing.delete, name="delete"),
    path("lab/chains/<slug:key>/", views.study, {"tab": "see"}, name="see"),
    *(
        path(f"lab/chains/<slug:key>/{tab.replace('_', '-')}/", views.study, {"tab": tab}, name=tab)
        for tab in ("steps", "structure", "long_run", "times", "counts")
    ),
    path("lab/chains/<slug:key>/export.<slug:form>", views.export, name="export"),
    path("lab/pagerank/", pagerank.web, name="new_web"),
    path("lab/pagerank/<uuid:pk>/", pagerank.web, name="web"),
    path("lab/pagerank/<uuid:pk>/ranks.csv", pagerank.ranks_csv, name="ranks_csv"),
    path("lab/pagerank/<uuid:pk>/delete/", pagerank.delete, name="delete_web"),
]
