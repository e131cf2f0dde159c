from django.urls import path

from publius.comparisons.views import asking, results, tables

app_name = "comparisons"
_BATCH = {"batch": True}

urlpatterns = [
    path("compare/", asking.home, name="home"),
    path("compare/<uuid:pk>/", asking.new, name="new"),
    path("comparisons/<uuid:pk>/", results.verdict, name="comparison"),
    path("comparisons/<uuid:pk>/likelihoods/", results.plain, name="likelihoods"),
    path("comparisons/<uuid:pk>/csv/", tables.csv, name="csv"),
    path("comparisons/<uuid:pk>/again/", asking.again, name="again"),
    path("comparisons/<uuid:pk>/delete/", asking.delete, name="delete"),
    path("comparisons/tables/<uuid:pk>/", tables.table, name="batch"),
    path("comparisons/tables/<uuid:pk>/csv/", tables.csv, _BATCH, name="batch_csv"),
    path("comparisons/tables/<uuid:pk>/again/", asking.again, _BATCH, name="batch_again"),
    path("comparisons/tables/<uuid:pk>/delete/", asking.delete, _BATCH, name="batch_delete"),
]
