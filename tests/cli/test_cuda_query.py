"""Asking MPI whether it is CUDA-aware. lbm does so only on a GPU, so a small program stands in for it."""

import pytest
from conftest import ROOT

SOURCES = [ROOT / "tests/cli/cuda_query_probe.cpp", ROOT / "solver/ranks/mpi_library.cpp"]


def ask(lbm, *definitions):
    flags = ["-std=c++20", "-rdynamic", "-DOMPI_SKIP_MPICXX", f"-I{ROOT}", *definitions]
    lbm.call(["mpicxx", *flags, *SOURCES, ROOT / "solver/ranks/launcher.cpp", "-ldl", "-o", "probe"])
    return lbm.call(["mpirun", "-n", "1", "./probe"]).stdout


def test_asking_keeps_the_thread_level(lbm):
    assert "serves threads: 1" in ask(lbm)


@pytest.mark.parametrize("answer", [0, 1])
def test_mpich_3_is_asked_by_the_query_that_does_not_assert(lbm, answer):
    assert f"reaches GPU memory: {answer}" in ask(lbm, f"-DMPICH_3_ANSWER={answer}")
