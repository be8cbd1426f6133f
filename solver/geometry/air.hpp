#pragma once

#include "solver/geometry/regions.hpp"
#include "solver/geometry/shells.hpp"
#include "solver/setup.hpp"

namespace lbm {

struct Filling {
  bool is_air = false;
  /// Of a solid region: the part that encloses it, or else one that bounds it.
  int part = 0;
  /// Regions of air that connect across periodic faces have the same number here, on every rank.
  Index body = 0;
};

/// Collective. Decides for each region whether it is air. Closed shells, one list for each part, are solid
/// unless they enclose `air_at`. The air is what connects to `air_at`; without that, to the inlets; without
/// those, all the rest.
std::vector<Filling> fill_regions(const Setup& setup, const Block& block, const std::vector<Shells>& shells,
                                  const Cuts& cuts, const Regions& regions);

}  // namespace lbm
