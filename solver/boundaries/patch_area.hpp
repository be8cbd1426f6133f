#pragma once

#include "solver/geometry/facets.hpp"

namespace lbm {

struct PatchPiece {
  Facet facet;
  int patch;
};

/// Cuts a facet where patches end.
void add_patch_pieces(const Facet& facet, const Patches& patches, double cell_size,
                      std::vector<PatchPiece>& pieces);

struct AreaElement {
  Vec3 point;
  /// Into the air, in m2.
  Vec3 area;
};

/// A rule for integrals over the true shape of a patch, and not its cells: this block's share of it.
std::vector<AreaElement> area_elements(const Setup& setup, const VoxelLevels& levels, int patch);
/// Collective.
double total_area(const std::vector<AreaElement>& elements, const Ranks& ranks);

/// A patch's share of a cell's side round a place on its surface.
struct Coverage {
  double share;
  Vec3 centre;
};
Coverage coverage_of(const Geometry& geometry, int patch, const Hit& hit, double cell_size);

/// By part, how much of a patch lies in or against that one, in m2.
std::map<int, double> covered_areas(const Setup& setup, const Geometry& geometry, int patch);

}  // namespace lbm
