"""Making the case: evidence, who wrote which part, the self-test, the map and the report."""

from chains.case.atlas import Atlas, draw_map
from chains.case.brief import Brief, fit_fairly
from chains.case.concordance import Concordance
from chains.case.evaluation import Evaluation, evaluate
from chains.case.reporting import Report, report
from chains.case.segmenting import Segmentation, segment
from chains.case.usage import Usage, look_up
from chains.case.weighing import Weighing, weigh

__all__ = [
    "Atlas",
    "Brief",
    "Concordance",
    "Evaluation",
    "Report",
    "Segmentation",
    "Usage",
    "Weighing",
    "draw_map",
    "evaluate",
    "fit_fairly",
    "look_up",
    "report",
    "segment",
    "weigh",
]
