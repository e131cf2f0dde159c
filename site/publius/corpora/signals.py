from django.dispatch import Signal

corpus_settled = Signal()
"""Sent on the worker, with `corpus`, once a change is over. Receivers enqueue their own slow work."""

clearing_away = Signal()
"""Sent next, with `corpus`, when every receiver of `corpus_settled` has dropped its stale pins."""
