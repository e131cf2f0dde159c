from django.apps import AppConfig


class TrainingConfig(AppConfig):
    name = "publius.training"

    def ready(self) -> None:
        from publius.corpora.signals import corpus_settled
        from publius.training.tasks import retrain

        corpus_settled.connect(retrain)
