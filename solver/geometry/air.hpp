#pragma once

#include "solver/geometry/patches.hpp"
#include "solver/geometry/region_borders.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

struct RegionType {
  bool is_air = false;
  /// Of a solid region: the part that encloses it, or else one that bounds it.
  int part = 0;
  /// Names all the air that connects to it, also across periodic faces and levels: see `place_of_region`.
  Index fluid_region = 0;
  /// Whether it is solid only because the air cannot reach it.
  bool is_pocket = false;
  /// Whether it is solid because terrain lies over it.
  bool is_underground = false;
};

inline bool lets_air_in(const BoundaryCondition& boundary) {
  return boundary.type == BoundaryType::inlet || boundary.type == BoundaryType::opening;
}

/// Collective. Decides for each region whether it is air. The parts' bodies are solid unless they enclose
/// `air_at`. So is what lies under terrain. The air is what connects to `air_at`; without that, to inlets and
/// openings; without those, all the rest.
std::vector<RegionType> classify_regions(const Setup& setup, std::span<const CutLevel> levels,
                                         const SurfaceSet& surfaces, const Patches& patches);

/// The centre of a fluid region's first cell. Its name is that cell's number, among those of all levels.
Vec3 place_of_region(const Domain& domain, Index fluid_region);

/// Whether every sealed space holds air, since nothing says which one is meant.
bool keeps_pockets(const Setup& setup);

}  // namespace lbm
