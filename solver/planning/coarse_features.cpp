#include "solver/planning/coarse_features.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "solver/base/text.hpp"
#include "solver/planning/features.hpp"

namespace lbm {
namespace {

/// Of the cells that a feature needs. With fewer, a rounding is simply a sharp edge, and a gap a seam.
constexpr Range unresolved_shares{0.04, 0.5};

Vec3 middle_of(const Feature& feature, const Domain& domain) {
  const Bounds bounds = domain.bounds();
  return 0.5 * (bounds.nearest_to(feature.line.from) + bounds.nearest_to(feature.line.to));
}

/// So that a few slivers of a CAD model do not speak for it.
const Feature& weighted_median(std::vector<Feature>& features) {
  std::ranges::sort(features, {}, &Feature::cell_size);
  double left = 0;
  for (const Feature& feature : features) left += feature.weight / 2;
  return *std::find_if(features.begin(), features.end() - 1,
                       [&](const Feature& feature) { return (left -= feature.weight) <= 0; });
}

}  // namespace

void note_coarse_features(const Setup& setup, const Plan& plan, Diagnostics& diagnostics) {
  const Domain& domain = setup.domain;
  const auto cell_size_at = [&](const Feature& feature) {
    return std::ldexp(domain.cell_size, -plan.voxels_at(middle_of(feature, domain)).level());
  };
  constexpr int most_named = 8;
  int named = 0;
  for (int part = 0; part < std::ssize(setup.parts); ++part) {
    const std::vector<Feature> all =
        find_features(setup, *plan.voxels().geometry, part, 2 * plan.setup().domain.cell_size);
    for (const Feature::Kind kind : {Feature::Kind::curve, Feature::Kind::gap}) {
      std::vector<Feature> coarse;
      std::ranges::copy_if(all, std::back_inserter(coarse), [&](const Feature& feature) {
        const double share = feature.cell_size / cell_size_at(feature);
        return feature.kind == kind && share > unresolved_shares.lowest && share < unresolved_shares.highest;
      });
      if (coarse.empty()) continue;
      if (named++ == most_named) {
        diagnostics.notes.emplace_back("More parts have features that the cells are too large for.");
        return;
      }
      const Feature& typical = weighted_median(coarse);
      const bool is_gap = kind == Feature::Kind::gap;
      const double size = typical.cell_size * (is_gap ? cells_per_gap : cells_per_radius);
      const int level = static_cast<int>(std::round(std::log2(domain.cell_size / typical.cell_size)));
      diagnostics.notes.push_back(fmt::format(
          "Part {0}: the cells are too large for its {1} of {2:.2g} m, or {3:.2g} cells, as at {4}. If the "
          "flow there "
          "matters, add to `refine`: `{0}_{6}: {{near: {0}, cell_size: {5:.9g}}}`",
          setup.parts[part].name, is_gap ? "gaps" : "roundings with a radius", size,
          size / cell_size_at(typical), point_text(domain.frame.point_to_map(middle_of(typical, domain))),
          std::ldexp(domain.cell_size, -level), is_gap ? "gaps" : "roundings"));
    }
  }
}

}  // namespace lbm
