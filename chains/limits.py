"""The limits on input. Each is set by an environment variable: `PUBLIUS_MAX_` and its name in capitals."""

import os


def limit(name: str, default: int) -> int:
    return int(os.environ.get(f"PUBLIUS_MAX_{name}", default))


UPLOAD_BYTES = limit("UPLOAD_BYTES", 500_000_000)
UPLOAD_FILES = limit("UPLOAD_FILES", 20_000)
UNPACKED_BYTES = limit("UNPACKED_BYTES", 2_000_000_000)
PASTED_BYTES = limit("PASTED_BYTES", 10_000_000)
WORD_ORDER = limit("WORD_ORDER", 8)
CHAR_ORDER = limit("CHAR_ORDER", 16)
GENERATED_TOKENS = limit("GENERATED_TOKENS", 1_000_000)
CANDIDATES = limit("CANDIDATES", 1_000)
DENSE_STATES = limit("DENSE_STATES", 2_000)
SPARSE_EDGES = limit("SPARSE_EDGES", 50_000_000)
