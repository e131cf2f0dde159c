"""A child process that fills numba's cache."""

from publius.processes import become_child

if __name__ == "__main__":
    become_child(niceness=0)
    from chains.warmup import warm_up

    warm_up()
