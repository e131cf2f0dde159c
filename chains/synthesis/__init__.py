"""Writing text with a chain: walks, constraints, blends and provenance."""

from chains.synthesis.generation import generate
from chains.synthesis.request import Request
from chains.synthesis.samples import Copy, Sample, join_samples, locate
from chains.synthesis.stepping import Step, next_odds

__all__ = ["Copy", "Request", "Sample", "Step", "generate", "join_samples", "locate", "next_odds"]
