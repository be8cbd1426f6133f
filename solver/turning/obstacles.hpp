#pragma once

#include "solver/geometry/swept_body.hpp"
#include "solver/geometry/voxels.hpp"

namespace lbm {

/// What rests within the gap round some turning parts. It is all round about their axis, so it looks the same
/// at any angle, and slides in their grid.
struct RoundWalls {
  std::set<Index> patches;
  /// Those that the gap reaches, closed or not.
  std::set<Index> faces;
};

/// Throws a SetupError for boundaries that cannot lie on them, or for air inside one.
void check_turning_parts(const Setup& setup);

/// Collective. Throws a SetupError if anything else lies in the gap.
RoundWalls find_round_walls(const Setup& setup, const Voxels& voxels, const std::vector<int>& parts,
                            const SweptBody& body);

/// Throws a SetupError unless the grids of two groups of parts stay apart.
void refuse_contact(const Setup& setup, int level, const std::vector<int>& parts, const SweptBody& body,
                    const std::vector<int>& others);

}  // namespace lbm
