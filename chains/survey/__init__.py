"""Checks on a corpus: duplicates, passages shared between authors, an odd language, too little text."""

from chains.survey.checks import Finding, Work, survey

__all__ = ["Finding", "Work", "survey"]
