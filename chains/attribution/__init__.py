"""Who wrote it: chains over several views of a text, fused, and calibrated by a test on the known texts."""

from chains.attribution.batch import attribute, judge_all, verify, verify_all
from chains.attribution.evidence import Evidence
from chains.attribution.fitting import fingerprint, fit, without
from chains.attribution.model import FORMAT, Fit, Work, load
from chains.attribution.self_test import Trials
from chains.attribution.verdict import (
    Quote,
    Reliability,
    Standing,
    Verdict,
    Verification,
    verdicts_csv,
    verifications_csv,
)

__all__ = [
    "FORMAT",
    "Evidence",
    "Fit",
    "Quote",
    "Reliability",
    "Standing",
    "Trials",
    "Verdict",
    "Verification",
    "Work",
    "attribute",
    "fingerprint",
    "fit",
    "judge_all",
    "load",
    "verdicts_csv",
    "verifications_csv",
    "verify",
    "verify_all",
    "without",
]
