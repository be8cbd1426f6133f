// The wall model's rules at sharp edges.
#include <numbers>

#include "solver/boundaries/wall_cells.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using std::numbers::pi;

/// A mark for each wall cell of a row along x: the air slips both ways (`=`), one way (`<`, `>`), or not
/// (`o`).
std::string slip_along(const Scene& scene, int y, int z) {
  Diagnostics diagnostics;
  const Voxels voxels = std::move(voxel_levels_of(scene, diagnostics).front());
  const LinkList links = list_links(voxels);
  const WallList walls = list_walls(scene, voxels, links);
  std::string row(scene.domain.cells[0], '.');
  for (std::size_t i = 0; i < walls.cells.size(); ++i) {
    const Cell cell = voxels.block.grid.cell_at(links.cells[i].offset);
    if (walls.cells[i].links == 0 || cell[1] != y || cell[2] != z) continue;
    const auto slips = [&](float speed) {
      return wall_effect(walls.cells[i], 1e-9F, {speed, 0, 0}, {}).slip[0] / speed > 0.3F;
    };
    row[cell[0]] = "o<>="[(slips(-0.1F) ? 1 : 0) + (slips(0.1F) ? 2 : 0)];
  }
  return row;
}

TEST(EdgeRules, AirSlipsTowardsAnEdgeButNotFromItEvenNextToAPeriodicOrSlipFace) {
  Scene scene = lattice_box({16, 4, 16}, 1e-6);
  scene.domain.periodic = {true, true, false};
  scene.parts = {{"beam", box_mesh({{3, -1, 5}, {13, 5, 10}})}};
  EXPECT_EQ(slip_along(scene, 0, 10), "..o<<<====>>>o..");
  EXPECT_EQ(slip_along(scene, 0, 0), "================");

  scene.parts = {{"beam", box_mesh({{1, -1, 5}, {11, 5, 10}})}};
  EXPECT_EQ(slip_along(scene, 0, 10), "o<<<====>>>o....");

  scene.domain.periodic = {false, true, false};
  scene.boundaries = {{"ends", BoundaryType::slip, {x_min, x_max}}};
  scene.parts = {{"half", box_mesh({{-5, -1, 5}, {5, 5, 10}})}};
  EXPECT_EQ(slip_along(scene, 0, 10), "==>>>o..........");
}

TEST(EdgeRules, CellThatOutrunsItsSampleSlipsNoFasterThanThat) {
  Scene scene = lattice_box({16, 16, 16}, 1e-6);
  scene.parts = {{"desk", box_mesh({{4, 4, 7.2}, {12, 12, 7.5}})}};
  Diagnostics diagnostics;
  const Voxels voxels = std::move(voxel_levels_of(scene, diagnostics).front());
  const WallList walls = list_walls(scene, voxels, list_links(voxels));
  for (const WallCell& wall : walls.cells) {
    const Triple<float> sample{1e-3F, 0, 2e-3F};
    EXPECT_LE(size_of(wall_effect(wall, 1e-9F, sample, {-0.1F, 0, 0}).slip), 1.5F * size_of(sample));
  }
}

TEST(EdgeRules, WallThatLiesInAPeriodicFaceSlipsAsItDoesAnywhereElse) {
  Scene scene = lattice_box({16, 4, 16}, 1e-6);
  scene.domain.periodic = {true, true, true};
  scene.parts = {{"beam", box_mesh({{3, -1, 0}, {13, 5, 5}})}};
  EXPECT_EQ(slip_along(scene, 0, 15), "..o<<<====>>>o..");
  scene.parts = {{"beam", box_mesh({{3, -1, 11}, {13, 5, 16}})}};
  EXPECT_EQ(slip_along(scene, 0, 0), "..o<<<====>>>o..");
}

TEST(EdgeRules, EdgeIsSeenThroughTheOpenEndOfADuct) {
  Scene scene = lattice_box({16, 4, 20}, 1e-6);
  scene.domain.periodic = {true, true, false};
  scene.domain.air_at = Vec3{8, 2, 15};
  scene.parts = {{"duct", box_mesh({{0, -1, 1}, {16, 5, 19}})},
                 {"beam", box_mesh({{1, -1, 5}, {11, 5, 10}})}};
  EXPECT_EQ(slip_along(scene, 0, 10), "o<<<====>>>o....");
}

TEST(EdgeRules, AirSlipsAlongACornerAndOverABladeButNotIntoAWall) {
  Scene scene = lattice_box({16, 4, 16}, 1e-6);
  EXPECT_EQ(slip_along(scene, 0, 0), "o==============o");
  scene.domain.periodic = {true, true, false};
  scene.parts = {{"blade", box_mesh({{3.2, -1, 8}, {12.8, 5, 8}})}};
  EXPECT_EQ(slip_along(scene, 0, 8), "...==========...");
}

class SharpEdges : public OnDevice {};
LBM_TEST_ON(SharpEdges, "cpu", "gpu");

TEST_P(SharpEdges, EdgeThatAlmostTouchesACellCentreStaysStable) {
  Scene scene = lattice_tunnel({32, 24, 4}, 2e-5, 0.075);
  Mesh prism = box_mesh({{0, 0, -1}, {5, 5, 5}});
  prism.rotate({0, 0, 1}, -pi / 4, {});
  prism.translate({15.5005, 10.5, 0});
  scene.parts = {{"prism", prism}};
  Simulation simulation = start(scene);
  simulation.advance(3000);
  EXPECT_LT(simulation.air_totals().max_speed, 3.5 * 0.075);
}

TEST_P(SharpEdges, BladeNextToAPeriodicFaceHasTheForceThatItHasFarFromIt) {
  const auto force_with_tip_at = [&](double y) {
    Scene scene = lattice_tunnel({32, 24, 2}, 2e-5, 0.075);
    scene.boundaries.pop_back();
    scene.domain.periodic = {false, true, true};
    Mesh cutter = box_mesh({{0, 0, -1}, {5, 5, 3}});
    cutter.rotate({0, 0, 1}, -pi / 4, {});
    cutter.scale({1, std::tan(pi / 12), 1});
    cutter.translate({12.8, y, 0});
    scene.parts = {{"blade", cutter}};
    Simulation simulation = start(scene);
    simulation.advance(300);
    const Vec3 force = simulation.surface_integrals()[surface_of_part(0)].force;
    simulation.advance(3000);
    EXPECT_LT(simulation.air_totals().max_speed, 3.5 * 0.075) << y;
    return force;
  };
  const Vec3 far = force_with_tip_at(10.5);
  EXPECT_LT(length(force_with_tip_at(1.5) - far), 1e-3 * length(far));
}

TEST_P(SharpEdges, BarThatIsAllEdgesHasAYPlus) {
  Scene scene = lattice_tunnel({24, 10, 4}, 1e-6, 0.05);
  scene.parts = {{"bar", box_mesh({{8, 4, -1}, {10, 6, 5}})}};
  Simulation simulation = start(scene);
  simulation.advance(200);
  EXPECT_GT(simulation.y_plus()[surface_of_part(0)].value_or(0), 30);
}

TEST_P(SharpEdges, SpinningDrumInAClosedBoxKeepsTheMass) {
  Scene scene = lattice_box({18, 18, 12}, 1e-6);
  const Vec3 foot{8.7, 9.2, 3.3};
  scene.parts = {{"drum", cylinder_mesh(foot, foot + Vec3{0, 0, 5.4}, 4.6, 0, 1e-3)}};
  scene.boundaries = {{.name = "drum", .parts = {{0}}, .rotation = Rotation{foot, {0, 0, 1}, {0.01}}}};
  Simulation simulation = start(scene);
  // The mass of two steps is always on its way back.
  simulation.advance(1000);
  const double mass = simulation.air_totals().mass;
  EXPECT_NEAR(mass / simulation.air_volume(), 1, 5e-5);
  simulation.advance(1000);
  EXPECT_GT(simulation.air_totals().kinetic_energy, 1e-7);
  EXPECT_NEAR(simulation.air_totals().mass / mass, 1, 1e-5);
}

}  // namespace
}  // namespace lbm::test
