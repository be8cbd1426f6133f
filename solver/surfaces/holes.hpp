#pragma once

#include "solver/surfaces/topology.hpp"

namespace lbm {

enum class Holes : std::uint8_t { automatic, close, keep };

/// Adds triangles over the holes of the pieces that `is_open`, and returns over how many. `automatic` takes a
/// hole for a flaw if it is narrower than half its body's thickness, or is one small triangle. So the ends of
/// a pipe stay open, as do the holes of a flat plate.
Index close_holes(Mesh& mesh, const Topology& topology, const std::vector<bool>& is_open, Holes holes);

}  // namespace lbm
