"""The lab's limits."""

from chains import limits
from chains.errors import InputError


def check_dense_size(size: int) -> None:
    if size > limits.DENSE_STATES:
        raise InputError(
            f"A full matrix may have {limits.DENSE_STATES:,} states (PUBLIUS_MAX_DENSE_STATES) and this "
            f"has {size:,}; give it as an edge list or a sparse matrix."
        )


def check_edge_count(count: int) -> None:
    if count > limits.SPARSE_EDGES:
        raise InputError(
            f"There are over {limits.SPARSE_EDGES:,} links, the limit (PUBLIUS_MAX_SPARSE_EDGES); give fewer."
        )
