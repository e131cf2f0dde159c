from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "publius.training"

    def ready(self) -> None:
        from publius.corpora.signals import clearing_away, corpus_settled
        from publius.training.catalogue import clear_away
        from publius.training.tasks import retrain

        corpus_settled.connect(retrain)
        clearing_away.connect(clear_away)
