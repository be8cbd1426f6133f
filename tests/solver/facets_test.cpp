#include "solver/geometry/facets.hpp"

#include <numbers>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

TEST(Facets, OfLongThinTrianglesGrowInStepWithTheArea) {
  std::vector<double> counts;
  for (const int span : {40, 160}) {
    Scene scene = lattice_box({span + 4, 8, 8}, 0.1);
    scene.parts = {{"pipe", cylinder_mesh({2, 4, 4}, {span + 2.0, 4, 4}, 2, 0, 1e-2)}};
    Diagnostics diagnostics;

    const std::vector<Facet> facets =
        wetted_facets(scene, voxel_levels_of(scene, diagnostics), surface_of_part(0), scene.domain.bounds());
    double area = 0;
    for (const Facet& facet : facets) {
      area += length(area_vector(facet.corners));
      ASSERT_LE(longest_side(facet.corners), 1);
    }
    EXPECT_NEAR(area / (4 * std::numbers::pi * (span + 2)), 1, 0.005);
    counts.push_back(static_cast<double>(facets.size()) / area);
  }
  EXPECT_LT(counts[1], 1.2 * counts[0]);
}

}  // namespace
}  // namespace lbm::test
