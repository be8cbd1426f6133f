#pragma once

#include "kernels/cut_links.hpp"
#include "solver/faces.hpp"
#include "solver/units.hpp"

namespace lbm {

/// Patches number the six faces first, and then the parts.
inline int patch_of_part(int part) { return face_count + part; }

inline constexpr int most_parts = 0xffff - face_count;

/// The host's copy of a Boundary, in lattice units.
struct BoundaryList {
  std::vector<BoundaryCell> cells;
  std::vector<CutLink> links;
  std::array<Outlet, face_count> outlets{};
  /// The mass that all inlets bring in a step at full speed.
  double inflow = 0;
};

/// Collective. For the block's own cells, merges the links that parts cut with those that leave through the
/// faces.
BoundaryList list_boundary(const Voxels& voxels, const std::vector<Face>& faces, const Units& units);

}  // namespace lbm
