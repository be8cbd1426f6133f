#pragma once

#include "solver/boundaries/drive.hpp"

namespace lbm {

/// Collective. One for each inlet, and for each patch of an outlet or a moving wall that touches the air.
/// Throws a SetupError for a boundary that cannot work.
std::vector<Drive> make_drives(const Setup& setup, const Voxels& voxels, const LinkList& list,
                               Remarks& remarks);

/// The most that a drive asks from time 0 to `horizon`; its links are empty. `total` is the one of greatest
/// size.
Drive::Term extremes(const Drive& drive, double horizon);

/// Collective. Each connected body of air must have an outlet, or else inlets that cancel up to `horizon`.
/// Returns the bodies of the second kind whose inlets are steady.
std::vector<Index> check_ways_out(const Setup& setup, const Voxels& voxels, const std::vector<Drive>& drives,
                                  double horizon);

/// The places, among a drive's links, of those that lie in a body of air.
std::vector<Index> links_in_body(const Drive& drive, const Voxels& voxels, Index body);

}  // namespace lbm
