// Where the air of a case will be fast or disturbed, as far as that can be told before it runs.
#pragma once

#include <optional>
#include <vector>

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// The face through which a free stream enters, if one does.
std::optional<int> upwind_face(const Setup& setup);

/// Whether a part stands in that stream, and is no ground or duct that reaches all the way along it.
bool is_body(const Setup& setup, int part);

/// Boxes behind a body whose own cells are of a level, each a level coarser than the last. `extent` scales
/// their size.
std::vector<Refinement> wake_of(const Setup& setup, int part, int level, double extent);

/// An opening that is smaller than its face, or a fan.
struct Vent {
  Bounds bounds;
  /// Across its narrow way.
  double width;
  /// Of the air that it blows; zero if it only draws, or if that is not known.
  Vec3 jet;
};

std::vector<Vent> find_vents(const Setup& setup, const Geometry& geometry);

/// The cells round a vent, which are of a level, and those along its jet.
std::vector<Refinement> surroundings_of(const Setup& setup, const Vent& vent, int level, double extent);

}  // namespace lbm
