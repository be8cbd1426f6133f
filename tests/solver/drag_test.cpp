// Drag must not depend on flaws in a model, or on the time step.
#include <random>

#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

class Drag : public OnDevice {
 protected:
  /// Of the first part, over the last two thirds of some passes of the air through the tunnel.
  double mean_drag(Scene scene, double step, double passes) const {
    scene.time.step = step;
    Simulation simulation = start(std::move(scene));
    const double steps = passes * simulation.setup().domain.cells[0] / speed / step;
    constexpr int looks = 600;
    double sum = 0;
    for (int look = 0; look < looks; ++look) {
      simulation.advance(std::lround(steps * (look + 1) / looks) - simulation.step());
      if (3 * look >= looks) sum += simulation.surface_integrals()[surface_of_part(0)].force[0];
    }
    EXPECT_LT(simulation.air_totals().max_speed, 3 * speed);
    return sum / (2.0 * looks / 3);
  }

  static constexpr double speed = 0.05;
};
INSTANTIATE_TEST_SUITE_P(On, Drag, testing::Values("cpu_compact", "gpu_compact", "gpu_distributions"),
                         [](const auto& on) { return on.param; });

TEST_P(Drag, OfALaminarSphereSurvivesFlawsAndHalfTheStep) {
  Scene scene = lattice_tunnel({32, 18, 18}, 0.02, speed);
  Mesh& ball = scene.parts.emplace_back(Part{"ball", sphere_mesh({11, 9, 9}, 4, 0.03)}).mesh;
  const double clean = mean_drag(scene, 1, 3);
  EXPECT_NEAR(mean_drag(scene, 0.5, 3) / clean, 1, 0.02);

  std::mt19937 random(1);
  std::erase_if(ball.faces, [&](const Triple<int>&) { return random() % 100 == 0; });
  for (Triple<int>& face : ball.faces) std::swap(face[0], face[random() % 10 == 0 ? 1 : 0]);
  EXPECT_GT(start(scene).voxels().surfaces()[0].defects().closed_holes, 5);
  EXPECT_NEAR(mean_drag(scene, 1, 3) / clean, 1, 0.02);
}

TEST_P(Drag, OfACubeJustBeforeTheOutletStaysFiniteAndSurvivesHalfTheStep) {
  Scene scene = lattice_tunnel({32, 24, 24}, 8 * speed / 1e5, speed);
  scene.parts = {{"cube", box_mesh({{16, 8, 7}, {24, 16, 15}})}};
  EXPECT_NEAR(mean_drag(scene, 0.5, 20) / mean_drag(scene, 1, 20), 1, 0.05);
}

// Hoerner (1965) gives 1.05 in a free stream, and Maskell's rule 1.5 for this blockage. Air that stays
// attached has under 0.8.
TEST_P(Drag, OfACubeIsThatOfSeparatedFlowWhereverItLiesInTheCells) {
  for (const Vec3& corner : {Vec3{12.2, 8.3, 7.25}, Vec3{12.5, 8.5, 7.5}, Vec3{12.6, 8.6, 7.6}}) {
    Scene scene = lattice_tunnel({36, 24, 24}, 8 * speed / 1e5, speed);
    scene.parts = {{"cube", box_mesh({corner, corner + Vec3{8, 8, 8}})}};
    // Faces through the cells' centres widen it by a cell.
    const double area = corner[0] == 12.5 ? 81 : 64;
    EXPECT_NEAR(mean_drag(scene, 2, 6) / (0.5 * scene.fluid.density * speed * speed * area), 1.5, 0.4)
        << corner[0];
  }
}

}  // namespace
}  // namespace lbm::test
