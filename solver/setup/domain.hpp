#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "solver/base/frame.hpp"
#include "solver/setup/lattice.hpp"

namespace lbm {

inline constexpr std::array<std::string_view, face_count> face_names{"x_min", "x_max", "y_min",
                                                                     "y_max", "z_min", "z_max"};

struct Domain {
  Vec3 min{};
  double cell_size = 1;
  Triple<int> cells{};
  Triple<bool> periodic{};
  std::optional<Vec3> air_at;
  Vec3 acceleration{};
  Frame frame;

  /// The level whose cells curved shapes must be true to.
  int level_of_detail = 0;

  /// In floating point, as a case may ask for more than an integer holds.
  double cell_count() const { return static_cast<double>(cells[0]) * cells[1] * cells[2]; }
  /// What works on a grid takes the lattice of its block.
  Lattice lattice(int level = 0) const;
  /// Into how many cells one of the coarsest is cut along each axis. A periodic axis of one cell stays whole.
  Cell ratio(int level = 1) const;
  /// How many axes the flow can vary along.
  int dimensions() const { return static_cast<int>(std::ranges::count(ratio(), 2)); }
  Vec3 size() const { return lattice().size(); }
  Bounds bounds() const { return lattice().bounds(); }

  /// Both are for messages, and so on the map. The second gives a size and a corner.
  std::string place_text(const Vec3& point) const;
  std::string extent_text(const std::vector<Vec3>& points) const;
};

}  // namespace lbm
