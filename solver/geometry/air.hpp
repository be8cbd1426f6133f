#pragma once

#include "solver/geometry/patches.hpp"
#include "solver/geometry/regions.hpp"
#include "solver/setup.hpp"

namespace lbm {

struct Filling {
  bool is_air = false;
  /// Of a solid region: the part that encloses it, or else one that bounds it.
  int part = 0;
  /// The first cell, in the whole grid, of all the air that connects to it, also across periodic faces.
  Index body = 0;
  /// Whether it is solid only because the air cannot reach it.
  bool is_pocket = false;
};

inline bool lets_air_in(const BoundaryCondition& boundary) {
  return boundary.type == BoundaryType::inlet || boundary.type == BoundaryType::opening;
}

/// Collective. Decides for each region whether it is air. The parts' bodies are solid unless they enclose
/// `air_at`. The air is what connects to `air_at`; without that, to inlets and openings; without those, all
/// the rest.
std::vector<Filling> fill_regions(const Setup& setup, const Block& block,
                                  const std::vector<Surface>& surfaces, const Patches& patches,
                                  const Cuts& cuts, const Regions& regions);

}  // namespace lbm
