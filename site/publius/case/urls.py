from django.urls import path

from publius.case.views import known, reading, report

app_name = "case"

urlpatterns = [
    path("comparisons/<uuid:pk>/evidence/", reading.evidence, name="evidence"),
    path("comparisons/<uuid:pk>/evidence/token/", reading.token, name="token"),
    path("comparisons/<uuid:pk>/parts/", reading.parts, name="parts"),
    path("comparisons/<uuid:pk>/self-test/", known.self_test, name="self_test"),
    path("comparisons/<uuid:pk>/map/", known.atlas, name="map"),
    path("comparisons/<uuid:pk>/report/", report.report, name="report"),
    path("comparisons/<uuid:pk>/report/html/", report.html, name="report_html"),
    path("comparisons/<uuid:pk>/report/case/", report.case_file, name="case_file"),
    path("corpora/<uuid:pk>/self-test/", known.corpus_self_test, name="corpus_self_test"),
    path("corpora/<uuid:pk>/map/", known.corpus_atlas, name="corpus_map"),
]
