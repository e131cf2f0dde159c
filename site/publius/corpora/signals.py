from django.dispatch import Signal

corpus_settled = Signal()
"""Sent on the worker, with `corpus`, once a change is over. Receivers enqueue their own slow work."""
