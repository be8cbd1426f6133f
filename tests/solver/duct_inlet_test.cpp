// Inlets with a velocity, on a face that a part crosses.
#include <numbers>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using std::numbers::pi;

class DuctInlet : public OnDevice {
 protected:
  /// The flow over the speed.
  double area_in(const Mesh& part) {
    Scene with_part = scene;
    with_part.time.ramp = 0;
    with_part.domain.air_at = air_at;
    with_part.parts = {{"duct", part}};
    return start(with_part).surface_integrals()[x_min].flow_rate / 0.02;
  }

  void make_patch() { scene.boundaries[0].within = box_mesh({{-1, -1, -1}, {1, 99, 99}}); }

  /// Its sides are slip faces.
  Scene scene = lattice_tunnel({8, 12, 11}, 5e-3, 0.02);
  Vec3 air_at{4, 6, 5};
};
LBM_TEST_ON(DuctInlet, "cpu", "gpu");

constexpr double radius = 3.85;
/// The 52 cells in it are 12 % more.
constexpr double circle = pi * radius * radius;

Mesh pipe() { return cylinder_mesh({-1, 6, 5}, {9, 6, 5}, radius, 0, 1e-4); }

TEST_P(DuctInlet, HasTheTrueAreaOfARoundDuct) { EXPECT_NEAR(area_in(pipe()) / circle, 1, 5e-4); }

TEST_P(DuctInlet, HasTheTrueAreaOfADuctOnAFaceOfManyTiles) {
  scene.domain.cells = {8, 97, 71};
  air_at = {4, 48, 35};
  EXPECT_NEAR(area_in(cylinder_mesh({-1, 48, 35}, {9, 48, 35}, 9 * radius, 0, 1e-4)) / (81 * circle), 1,
              1e-4);
}

TEST_P(DuctInlet, HasTheAreaOfTheEllipseInWhichASlantedDuctCrossesTheFace) {
  scene.domain.cells[1] = 36;
  const Vec3 centre{0, 10, 5};
  for (const double degrees : {35.0, 60.0}) {
    const Vec3 way{std::cos(degrees * pi / 180), std::sin(degrees * pi / 180), 0};
    air_at = centre + 4 * way;
    const Mesh slanted = cylinder_mesh(centre - 40 * way, centre + 40 * way, radius, 0, 1e-4);
    EXPECT_NEAR(area_in(slanted) / (circle / way[0]), 1, 2e-3) << degrees;
  }
}

TEST_P(DuctInlet, HasTheTrueAreaOfASquareDuct) {
  for (const double gap : {0.0, 0.3, 0.49, 0.5, 0.51}) {
    const Mesh flush = box_mesh({{0, 2 + gap, 1 + gap}, {8, 10 - gap, 9 - gap}});
    EXPECT_NEAR(area_in(flush) / std::pow(8 - 2 * gap, 2), 1, 2e-4) << gap;
  }
}

TEST_P(DuctInlet, HasTheTrueAreaOfAFlatDuctThatEndsInPeriodicFaces) {
  scene.domain.cells[2] = 1;
  scene.domain.periodic[2] = true;
  scene.boundaries.pop_back();
  air_at[2] = 0.5;
  EXPECT_NEAR(area_in(box_mesh({{0, 2.2, 0}, {8, 9.9, 1}})), 7.7, 1e-3);
}

TEST_P(DuctInlet, HasTheTrueAreaOfAQuarterOfADuct) {
  air_at = {4, 1, 1};
  EXPECT_NEAR(area_in(cylinder_mesh({-1, 0, 0}, {9, 0, 0}, radius, 0, 1e-4)) / (circle / 4), 1, 5e-4);
}

TEST_P(DuctInlet, HasTheAreaThatANozzleOrADiffuserHasAtTheFace) {
  for (const double growth : {-0.07, 0.07}) {
    Mesh cone = pipe();
    for (Vec3& vertex : cone.vertices) {
      const Vec3 on_axis{vertex[0], 6, 5};
      vertex = on_axis + (1 + growth * vertex[0]) * (vertex - on_axis);
    }
    EXPECT_NEAR(area_in(cone) / circle, 1, 1e-3) << growth;
  }
}

TEST_P(DuctInlet, GainsNoAreaFromAGapThatHoldsNoCells) {
  for (const bool is_patch : {false, true}) {
    if (is_patch) make_patch();
    for (const double gap : {0.1, 0.3, 0.49}) {
      const Mesh tube = cylinder_mesh({gap, 6, 5}, {9, 6, 5}, 20, radius, 1e-4);
      EXPECT_NEAR(area_in(tube) / circle, 1, 5e-4) << gap << " " << is_patch;
    }
  }
}

TEST_P(DuctInlet, LosesTheAreaOfASheetThatBlanksItOff) {
  make_patch();
  for (const double gap : {0.0, 0.2, 0.5})
    EXPECT_NEAR(area_in(box_mesh({{gap, -1, -1}, {gap, 13, 3.3}})), 12 * 7.7, 0.01) << gap;
}

TEST_P(DuctInlet, OverOpenGroundHasItsTrueArea) {
  EXPECT_NEAR(area_in(box_mesh({{-1, -1, -1}, {9, 13, 1.8}})), 12 * 9.2, 1e-4);
}

}  // namespace
}  // namespace lbm::test
