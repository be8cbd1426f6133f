#pragma once

#include "solver/base/sparse_rows.hpp"
#include "solver/radiation/ray_tracer.hpp"
#include "solver/radiation/surfels.hpp"

namespace lbm {

/// Collective. For each panel i and each j that it sees, A_i F_ij: its area times the view factor. The matrix
/// is symmetric, and a row adds up to its panel's area.
std::vector<Weights> exchange_areas(const Surfels& surfels, const std::vector<int>& panel_of,
                                    const std::vector<double>& areas, const RayTracer& tracer,
                                    const Ranks& ranks);

}  // namespace lbm
