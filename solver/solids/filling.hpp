// Rules for integrals over a part's material, element by element.
#pragma once

#include "solver/solids/matter.hpp"
#include "solver/solids/solid_grid.hpp"

namespace lbm {

/// By element.
using Filling = std::map<Cell, std::vector<MaterialPoint>>;

/// One for each column of elements.
std::vector<Filling> fill_bodies(const Setup& setup, const Matter& matter, const SurfaceSet& surfaces,
                                 int part, const SolidGrid& grid);
Filling fill_sheets(const Matter& matter, const Geometry& geometry, int part, const SolidGrid& grid);

}  // namespace lbm
