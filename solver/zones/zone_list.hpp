#pragma once

#include "kernels/zones/zone_models.hpp"
#include "solver/base/units.hpp"
#include "solver/grid/time_table.hpp"
#include "solver/zones/rotor_list.hpp"
#include "solver/zones/zone_cells.hpp"

namespace lbm {

/// The host's copy of the fans, rotors and porous media on a level, in lattice units.
struct ZoneList {
  /// For each model, its place among the setup's zones. The fans come first.
  std::vector<int> zones;
  std::vector<std::string> names;
  std::vector<ZoneModel> models;
  int fan_count = 0;
  std::vector<CurvePoint> points;
  RotorList rotors;
  /// The cells, with where the shares of each begin, and those of the last one end.
  std::vector<Index> offsets, starts;
  std::vector<ZoneShare> shares;

  Index bytes() const {
    return 2 * std::ssize(offsets) * Index{sizeof(Index)} + std::ssize(shares) * Index{sizeof(ZoneShare)};
  }
};

/// Collective.
ZoneList list_zones(const Setup& setup, const Block& block, const std::vector<ZoneCells>& cells,
                    const Units& units, TimeTable& time_table);

}  // namespace lbm
