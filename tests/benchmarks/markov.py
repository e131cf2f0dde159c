"""The lab against QuantEcon, and PageRank against igraph and scikit-network."""

import tempfile
from pathlib import Path

import numpy as np
from scipy import sparse

import chains
from chains import markov
from chains.markov.warmup import warm_up
from tests.benchmarks.harness import data_folder, print_table, timed
from tests.markov.random_chains import expander

PAGES, LINKS, DAMPING, ACCURACY = 1_000_000, 10_000_000, 0.85, 1e-10


def analyse(matrix):
    chain = markov.MarkovChain(matrix)
    return chain.structure, chain.stationary


def sparse_chains():
    import quantecon

    def peer(matrix):
        chain = quantecon.MarkovChain(matrix)
        return chain.communication_classes, chain.period, chain.stationary_distributions

    peer(sparse.csr_matrix(np.full((2, 2), 0.5)))
    halves = sparse.block_diag([expander(1_000, 5), expander(1_000, 5, seed=1)], format="lil")
    halves[0, 1_000] = halves[1_000, 0] = 1e-12
    rows = []
    for name, weights in (("Random", expander(2_000, 5)), ("Nearly decomposable", halves)):
        matrix = markov.MarkovChain.from_weights(weights).matrix
        theirs, (*_, expected) = timed(lambda matrix=matrix: peer(sparse.csr_matrix(matrix)), repeats=2)
        ours, (_, found) = timed(lambda matrix=matrix: analyse(matrix))
        difference = np.abs(found.vectors - expected).sum()
        rows.append([name, f"{theirs:.2f} s", f"{ours:.3f} s", f"{theirs / ours:.0f}x", f"{difference:.0e}"])
    header = ["Chain", "QuantEcon", "Publius", "Speed-up", "Summed difference"]
    print_table("Structure and stationary distribution, 2,000 sparse states (target: 10x)", header, rows)


def word_chain():
    trained = chains.train(chains.read(data_folder() / "texts" / "english100.zip"), order=1)
    matrix = markov.from_text_chain(trained).matrix
    seconds, (_, found) = timed(lambda: analyse(matrix))
    row = [
        f"{matrix.shape[0]:,}",
        f"{matrix.nnz:,}",
        f"{seconds:.2f} s",
        f"{found.residual:.0e}",
        f"{found.error:.0e}",
    ]
    header = ["States", "Transitions", "Time", "Residual", "Error bound"]
    print_table("The same for the word chain of english100.zip (target: 2 s, residual 1e-10)", header, [row])


def write_web(path, local):
    """Links favour popular pages. A share `local` stay within sites of 100, which slows mixing."""
    rng = np.random.default_rng(0)
    sources = np.concatenate([np.arange(PAGES), rng.integers(PAGES, size=LINKS - PAGES)])
    popular = (PAGES * rng.random(LINKS) ** 3).astype(int)
    targets = np.where(rng.random(LINKS) < local, sources // 100 * 100 + popular % 100, popular)
    names = rng.permutation(PAGES)
    order = rng.permutation(LINKS)
    with path.open("w") as file:
        for part in np.array_split(order, 100):
            file.writelines(
                map("{} {}\n".format, names[sources[part]].tolist(), names[targets[part]].tolist())
            )


def by_igraph(path):
    import igraph

    return np.array(igraph.Graph.Read_Edgelist(str(path)).pagerank(damping=DAMPING))


def by_scikit_network(path):
    """Through numpy's reader, which is much quicker than its own."""
    from sknetwork.ranking import PageRank

    sources, targets = np.loadtxt(path, dtype=np.int32, unpack=True)
    links = sparse.csr_matrix((np.ones(len(sources)), (sources, targets)), shape=(PAGES, PAGES))
    # Power iteration stops on a change that bounds its error by ACCURACY.
    return PageRank(DAMPING, n_iter=1_000, tol=ACCURACY * (1 - DAMPING) / DAMPING).fit_predict(links)


def pagerank():
    rows = []
    for name, local in (("Random", 0), ("Clustered in sites", 0.9)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "links.txt"
            write_web(path, local)
            ours, found = timed(
                lambda path=path: markov.pagerank(markov.read_links(path), DAMPING, tolerance=ACCURACY)
            )
            peers = {
                "igraph": timed(lambda path=path: by_igraph(path), repeats=1),
                "scikit-network": timed(lambda path=path: by_scikit_network(path), repeats=1),
            }
        rows.append([name, "Publius", f"{ours:.2f} s", "", f"error below {found.error:.0e}"])
        order = np.array(found.pages, dtype=int)
        for peer, (seconds, ranks) in peers.items():
            difference = np.abs(ranks[order] - found.ranks).sum()
            rows.append(
                [name, peer, f"{seconds:.2f} s", f"{seconds / ours:.1f}x", f"differs by {difference:.0e}"]
            )
    header = ["Web", "Tool", "File to ranks", "Publius's speed-up", "Accuracy"]
    print_table(
        "PageRank of a million pages and ten million links (target: 2x the faster peer)", header, rows
    )


def main():
    warm_up()
    sparse_chains()
    word_chain()
    pagerank()


if __name__ == "__main__":
    main()
