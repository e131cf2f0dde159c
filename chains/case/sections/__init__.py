"""Each analysis put into a sentence, charts and tables."""

from chains.case.sections.atlas import map_section
from chains.case.sections.evidence import evidence_section, token_table, usage_tables
from chains.case.sections.parts import parts_section
from chains.case.sections.self_test import self_test_section
from chains.case.sections.verdict import verdict_section

__all__ = [
    "evidence_section",
    "map_section",
    "parts_section",
    "self_test_section",
    "token_table",
    "usage_tables",
    "verdict_section",
]
