"""Compiling every kernel ahead of its first use."""

import pkgutil
from importlib import import_module
from importlib.util import find_spec

import chains


def warm_up() -> None:
    """Run a tiny input through each package. Once the kernels are on disk, this only loads them."""
    for package in pkgutil.iter_modules(chains.__path__, "chains."):
        if package.ispkg and find_spec(f"{package.name}.warmup"):
            import_module(f"{package.name}.warmup").warm_up()


if __name__ == "__main__":
    warm_up()
