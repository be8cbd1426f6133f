"""Prints lbmpy's D3Q27 cumulant kernels as headers for harness.cpp. lbmpy is AGPL: never commit them."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pystencils
import sympy
from lbmpy import LBMConfig, LBMOptimisation, LBStencil, Method, Stencil, create_lb_collision_rule
from lbmpy.advanced_streaming.utility import get_accessor, get_timesteps
from lbmpy.updatekernels import create_lbm_kernel

STENCIL = LBStencil(Stencil.D3Q27)
FLOATS_PER_LINE = {"avx": 16, "avx512": 16, "cuda": 32}


@dataclass
class Variant:
    name: str
    pattern: str
    nontemporal: bool = False


# lbmpy's split inner loop is left out: each part of a cumulant collision needs all 27 values.
CPU_VARIANTS = [Variant("pull", "pull"), Variant("pull_nontemporal", "pull", True), Variant("in_place", "aa")]
GPU_VARIANTS = [Variant("pull", "pull"), Variant("in_place", "aa")]


def collision_rule() -> Any:
    method = LBMConfig(
        stencil=STENCIL,
        method=Method.CUMULANT,
        relaxation_rate=sympy.Symbol("omega"),
        compressible=True,
        galilean_correction=True,
        fourth_order_correction=0.01,
    )
    return create_lb_collision_rule(lbm_config=method, lbm_optimisation=LBMOptimisation(cse_global=True))


def padded_field(name: str, cells: int, target: str) -> Any:
    """An fzyx field with one ghost layer. Its size is fixed, so that every offset is a constant."""
    side, line = cells + 2, FLOATS_PER_LINE[target]
    row = -(-side // line) * line
    byte_strides = [4 * stride for stride in (1, row, row * side, row * side * side)]
    return pystencils.Field.create_fixed_size(
        name, (side, side, side, 27), index_dimensions=1, dtype="float32", layout="fzyx", strides=byte_strides
    )


def target_settings(target: str, variant: Variant) -> dict[str, Any]:
    if target == "cuda":
        return {"target": pystencils.Target.GPU, "gpu_indexing_params": {"block_size": (256, 1, 1)}}
    vectors = {
        "instruction_set": target,
        "nontemporal": variant.nontemporal,
        "assume_aligned": True,
        "assume_inner_stride_one": True,
        "assume_sufficient_line_padding": True,
    }
    return {"cpu_openmp": True, "cpu_vectorize_info": vectors}


def header(rule: Any, target: str, cells: int, variant: Variant) -> str:
    in_place = variant.pattern != "pull"
    source = padded_field("src", cells, target)
    destination = source if in_place else padded_field("dst", cells, target)
    lines = [
        f"constexpr long cells = {cells}, row_stride = {source.strides[1]};",
        f"constexpr bool in_place = {str(in_place).lower()};",
        f"TABLE int directions[] = {{{', '.join(str(c) for direction in STENCIL for c in direction)}}};",
    ]
    calls = []
    for index, timestep in enumerate(get_timesteps(variant.pattern)):
        update = create_lbm_kernel(rule, source, destination, get_accessor(variant.pattern, timestep))
        config = pystencils.CreateKernelConfig(
            function_name=f"kernel_{index}",
            data_type="float32",
            default_number_float="float32",
            ghost_layers=1,
            skip_independence_check=True,
            **target_settings(target, variant),
        )
        kernel = pystencils.create_kernel(update, config=config)
        lines.append(pystencils.get_code_str(kernel))
        arguments = ", ".join(parameter.symbol.name for parameter in kernel.get_parameters())
        calls.append(f"kernel_{index} LAUNCH ({arguments});")
    lines += [
        "inline void step(bool odd, float* _data_src, float* _data_dst, float omega) {",
        f"  if (odd) {calls[-1]} else {calls[0]}",
        "}\n",
    ]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("kernels", nargs="+", metavar="TARGET-CELLS", help="such as avx512-256 or cuda-450")
    options = parser.parse_args()
    rule = collision_rule()
    for name in options.kernels:
        target, cells = name.split("-")
        for variant in GPU_VARIANTS if target == "cuda" else CPU_VARIANTS:
            path = options.folder / f"{name}-{variant.name}.hpp"
            path.write_text(header(rule, target, int(cells), variant))
            print(f"Generated {path.name}", flush=True)


if __name__ == "__main__":
    main()
