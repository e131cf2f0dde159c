from django.apps import AppConfig


class ComparisonsConfig(AppConfig):
    name = "publius.comparisons"

    def ready(self) -> None:
        from publius.comparisons.fits import refresh
        from publius.corpora.signals import corpus_settled

        corpus_settled.connect(refresh)
