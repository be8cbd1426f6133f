"""What conduction and radiation are held to."""

from collections.abc import Iterator

from validation_results import Check, Finding, Results, approach, within

AIR = 0.025863

# The wall's conductivity over the air's, and the Nusselt number, at Gr 1e5.
KAMINSKI_PRAKASH = {1: 2.08, 5: 3.42, 10: 3.72}
CONDUCTIVITIES = [[f"geometry.slab.material.conductivity={ratio * AIR}"] for ratio in KAMINSKI_PRAKASH]

# The emissivity, and the hot wall's Nusselt numbers of convection and of radiation, at Ra 1e6.
WANG_XIN_LE_QUERE = {0.2: (8.381, 2.355), 0.8: (7.815, 11.265)}
EMISSIVITIES = [
    [f"boundaries.{wall}.emissivity={emissivity}" for wall in ("hot", "cold", "lids")]
    for emissivity in WANG_XIN_LE_QUERE
]


def imbalance(results: Results) -> Check:
    return Check("heat unaccounted for, %", 100 * results.summary()["balances"]["heat"]["imbalance"], 0, 0.5)


def conjugate_cavity(*runs: Results) -> Iterator[Finding]:
    """Kaminski and Prakash (1986)."""
    conducted = AIR * 10 * 0.000625
    for results, (ratio, nusselt) in zip(runs, KAMINSKI_PRAKASH.items(), strict=True):
        yield within(
            f"Nu, wall {ratio} times the air", -results.final("cold.heat_flow") / conducted, nusselt, 3
        )
        yield imbalance(results)
        yield approach(results, "slab.heat_flow", nusselt * conducted)


def radiating_cavity(*runs: Results) -> Iterator[Finding]:
    """Wang, Xin and Le Quere (2006)."""
    conducted = AIR * 10 * 0.097 / 128
    for results, (emissivity, (air, rays)) in zip(runs, WANG_XIN_LE_QUERE.items(), strict=True):
        yield within(f"Nu of convection, at {emissivity}", results.final("hot.heat_flow") / conducted, air, 3)
        # This one goes inversely with the air's conductivity, which sources give from 0.025 to 0.026.
        yield within(
            f"Nu of radiation, at {emissivity}", -results.final("hot.radiation") / conducted, rays, 5
        )
        yield imbalance(results)
        yield approach(results, "hot.heat_flow", air * conducted)
