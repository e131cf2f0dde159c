from django.urls import path

from publius.corpora.views import adding, author, corpus, gutenberg, listing, text

app_name = "corpora"
urlpatterns = [
    path("", adding.add, name="home"),
    path("corpora/upload/", adding.upload, name="upload"),
    path("corpora/paste/", adding.paste, name="paste"),
    path("corpora/gutenberg/", gutenberg.search, name="gutenberg"),
    path("corpora/examples/<slug:key>/", adding.example, name="example"),
    path("corpora/<uuid:pk>/", corpus.overview, name="corpus"),
    path("corpora/<uuid:pk>/add/", adding.add, name="add"),
    path("corpora/<uuid:pk>/upload/", adding.upload, name="upload"),
    path("corpora/<uuid:pk>/paste/", adding.paste, name="paste"),
    path("corpora/<uuid:pk>/gutenberg/", gutenberg.search, name="gutenberg"),
    path("corpora/<uuid:pk>/discard/", adding.discard, name="discard"),
    path("corpora/<uuid:pk>/discard/<uuid:upload>/", adding.discard, name="discard"),
    path("corpora/<uuid:pk>/texts/", listing.texts, name="texts"),
    path("corpora/<uuid:pk>/resume/", corpus.resume, name="resume"),
    path("corpora/<uuid:pk>/settings/", corpus.settings, name="settings"),
    path("corpora/<uuid:pk>/share/", corpus.share, name="share"),
    path("corpora/<uuid:pk>/export/", corpus.export, name="export"),
    path("corpora/<uuid:pk>/delete/", corpus.delete, name="delete"),
    path("tables/<uuid:pk>/", adding.columns, name="columns"),
    path("authors/<uuid:pk>/", author.author, name="author"),
    path("authors/<uuid:pk>/delete/", author.delete, name="delete_author"),
    path("texts/<uuid:pk>/", text.text, name="text"),
    path("texts/<uuid:pk>/trim/", text.trim, name="trim"),
    path("texts/<uuid:pk>/restore/", text.restore, name="restore"),
    path("texts/<uuid:pk>/encoding/", text.reread, name="reread"),
    path("texts/<uuid:pk>/original/", text.original, name="original"),
    path("texts/<uuid:pk>/prose/", text.prose, name="prose"),
    path("texts/<uuid:pk>/split/", text.split, name="split"),
    path("texts/<uuid:pk>/delete/", text.delete, name="delete_text"),
    path("passages/<uuid:pk>/", text.passage, name="passage"),
]
