"""The limits on input. Each is set by an environment variable: `PUBLIUS_MAX_` and its name in capitals."""

import os


def _limit(name: str, default: int) -> int:
    return int(os.environ.get(f"PUBLIUS_MAX_{name}", default))


UPLOAD_BYTES = _limit("UPLOAD_BYTES", 500_000_000)
UPLOAD_FILES = _limit("UPLOAD_FILES", 20_000)
UNPACKED_BYTES = _limit("UNPACKED_BYTES", 2_000_000_000)
PASTED_BYTES = _limit("PASTED_BYTES", 10_000_000)
WORD_ORDER = _limit("WORD_ORDER", 8)
CHAR_ORDER = _limit("CHAR_ORDER", 16)
GENERATED_TOKENS = _limit("GENERATED_TOKENS", 1_000_000)
CANDIDATES = _limit("CANDIDATES", 1_000)
DENSE_STATES = _limit("DENSE_STATES", 2_000)
SPARSE_EDGES = _limit("SPARSE_EDGES", 50_000_000)
