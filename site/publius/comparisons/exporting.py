"""Results in the form that the command line gives them."""

from chains.errors import InputError
from publius.comparisons.batches import table
from publius.comparisons.models import Batch, Comparison


def to_csv(inquiry: Comparison | Batch) -> str:
    """A row for each text that could be judged."""
    from chains import attribution

    if not inquiry.finished:
        raise InputError("This has no result yet. Wait for it first.")
    rows = table(inquiry) if isinstance(inquiry, Batch) else Comparison.objects.filter(pk=inquiry.pk)
    judged = rows.filter(failure="")
    if inquiry.suspect:
        found = judged.values_list("verification", flat=True)
        return attribution.verifications_csv([attribution.Verification.from_dict(one) for one in found])
    verdicts = judged.values_list("verdict", flat=True)
    return attribution.verdicts_csv([attribution.Verdict.from_dict(one) for one in verdicts])
