"""The build with other tools and libraries than those that are installed."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
NVCC = shutil.which("nvcc")
needs_nvcc = pytest.mark.skipif(NVCC is None, reason="the mocks wrap a real nvcc")

CUDA_11 = """case "$1" in --version)
  echo "nvcc: NVIDIA (R) Cuda compiler driver"; echo "Cuda compilation tools, release 11.8, V11.8.89"; exit;;
esac"""
NEW_HOST_COMPILER = """case "$*" in *.cu*)
  echo "host_config.h:1:2: error: #error -- unsupported GNU version!" >&2; exit 1;;
esac"""


def refusing(architecture):
    message = f"nvcc fatal   : Unsupported gpu architecture 'compute_{architecture}'"
    return f'case "$*" in *compute_{architecture}*) echo "{message}" >&2; exit 1;; esac'


def configure(folder, fault, *arguments):
    """Returns the architectures that are built for, or None, and what CMake said."""
    mock = folder / "bin" / "nvcc"
    mock.parent.mkdir(exist_ok=True)
    mock.write_text(f'#!/bin/sh\n{fault}\nexec {NVCC} "$@"\n')
    mock.chmod(0o755)
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(trial CXX)\n"
        f"set(LBM_CUDA ON)\ninclude({ROOT}/cmake/cuda.cmake)\n"
        'if(LBM_HAS_CUDA)\nmessage("Chosen: ${CMAKE_CUDA_ARCHITECTURES}")\nendif()\n'
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("CUDA")}
    environment["PATH"] = f"{mock.parent}:{os.environ['PATH']}"
    command = ["cmake", "-S", folder, "-B", folder / "build", "-G", "Ninja", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    chosen = re.search("Chosen: (.*)", done.stderr)
    return chosen and chosen[1], " ".join(done.stderr.split())


@needs_nvcc
@pytest.mark.parametrize(
    "fault, arguments, cause",
    [
        (refusing(90), [], "'compute_90'"),
        (refusing(80), ["-DCMAKE_CUDA_ARCHITECTURES=80;90"], "'compute_80'"),
        (CUDA_11, [], "This is CUDA 11.8"),
        (NEW_HOST_COMPILER, [], "unsupported GNU version"),
    ],
    ids=["lacks sm_90", "lacks what is asked for", "too old", "host compiler too new"],
)
def test_unusable_nvcc_leaves_a_cpu_build_and_a_reason(tmp_path, fault, arguments, cause):
    chosen, said = configure(tmp_path, fault, *arguments)
    assert chosen is None
    assert "Building for the CPU alone" in said and cause in said


@needs_nvcc
def test_a_mended_nvcc_is_taken_up_less_the_generations_that_it_has_dropped(tmp_path):
    assert configure(tmp_path, "exit 1")[0] is None
    assert configure(tmp_path, refusing(75))[0] == "80-real;86-real;90"


@pytest.mark.parametrize("use, header", [("fmt::(format|print)", "format"), ("fmt::join", "ranges")])
def test_fmt_is_included_as_its_newest_release_wants(use, header):
    layers = ("kernels", "solver", "io", "driver", "tests")
    texts = {file: file.read_text() for layer in layers for file in (ROOT / layer).rglob("*.[ch]pp")}
    users = [file for file, text in texts.items() if re.search(use, text)]
    assert users
    assert [file for file in users if f"<fmt/{header}.h>" not in texts[file]] == []
