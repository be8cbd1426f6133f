#include <numbers>

#include <gmock/gmock.h>

#include "solver/point_sampler.hpp"
#include "tests/support/scenes.hpp"

namespace lbm::test {
namespace {

using std::numbers::pi;
using testing::Contains;
using testing::HasSubstr;
using testing::ThrowsMessage;

Scene box_with(const std::vector<Mesh>& meshes) {
  Scene scene = lattice_box({24, 24, 24}, 0.01);
  for (const Mesh& mesh : meshes) scene.parts.push_back({"part" + std::to_string(scene.parts.size()), mesh});
  return scene;
}

Voxels voxels_of(const Scene& scene) {
  Remarks remarks;
  return voxelize(scene, scene.block({}), remarks);
}

Index solid_cells(const Scene& scene) { return scene.grid().count() - voxels_of(scene).air_cells; }

Mesh joined(Mesh mesh, const Mesh& other) {
  const int shift = static_cast<int>(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const auto& [a, b, c] : other.faces) mesh.faces.push_back({a + shift, c + shift, b + shift});
  return mesh;
}

TEST(Geometry, CutsLieOnTheSphereAndItsInsideIsSolid) {
  const Vec3 centre{11.3, 12.1, 12.7};
  const Scene scene = box_with({sphere_mesh(centre, 8.2, 1e-3)});
  const Voxels voxels = voxels_of(scene);
  ASSERT_GT(voxels.cuts.all().size(), 5000);
  for (const Cut& cut : voxels.cuts.all()) {
    const Vec3 link =
        to_vec3({component(cut.direction, 0), component(cut.direction, 1), component(cut.direction, 2)});
    const Vec3 hit = scene.domain.centre(voxels.block.grid.cell_at(cut.offset)) + cut.fraction * link;
    ASSERT_NEAR(length(hit - centre), 8.2, 1.5e-3);
  }
  EXPECT_NEAR(static_cast<double>(solid_cells(scene)) / (4 * pi / 3 * std::pow(8.2, 3)), 1, 0.01);
}

TEST(Geometry, OverlappingDoubledAndTouchingBodiesGiveTheirUnion) {
  const Mesh a = box_mesh({{2, 2, 2}, {10, 10, 10}});
  const Mesh overlapping = joined(a, box_mesh({{6, 6, 6}, {14, 14, 14}}));
  EXPECT_EQ(solid_cells(box_with({overlapping})), 2 * 512 - 64);
  EXPECT_EQ(solid_cells(box_with({joined(overlapping, overlapping)})), 2 * 512 - 64);
  EXPECT_EQ(solid_cells(box_with({joined(a, box_mesh({{10, 2, 2}, {18, 10, 10}}))})), 2 * 512);
}

TEST(Geometry, FacesThroughCellCentresLeaveNoGapAndStayInPlace) {
  const Voxels voxels = voxels_of(box_with({box_mesh({{4.5, 4.5, 4.5}, {9.5, 9.5, 9.5}})}));
  EXPECT_EQ(voxels.block.grid.count() - voxels.air_cells, 6 * 6 * 6);
  for (const Cut& cut : voxels.cuts.all()) ASSERT_NEAR(cut.fraction, 1, 1e-6);
}

TEST(Geometry, AirAtPicksTheInsideOfAShell) {
  Scene scene = box_with({box_mesh({{2, 2, 2}, {22, 22, 22}}), box_mesh({{4, 4, 4}, {8, 8, 8}})});
  scene.domain.air_at = Vec3{15, 15, 15};
  EXPECT_EQ(voxels_of(scene).air_cells, 8000 - 64);
}

TEST(Geometry, VolumeOfTheAirMayEndFlushWithAFace) {
  Scene scene = box_with({cylinder_mesh({0, 12, 12}, {24, 12, 12}, 8, 0, 1e-3)});
  scene.domain.air_at = Vec3{12, 12, 12};
  scene.boundaries = {{"exit", BoundaryType::outlet, {x_max}}};
  EXPECT_TRUE(voxels_of(scene).is_open({23, 12, 12}, along(0, 1)));
  EXPECT_FALSE(voxels_of(scene).is_open({0, 12, 12}, along(0, -1)));
}

TEST(Geometry, AirIsWhatConnectsToTheInlet) {
  Scene scene = box_with({box_mesh({{-1, -1, 6}, {25, 25, 6}})});
  EXPECT_EQ(solid_cells(scene), 0);
  scene.boundaries = {{"supply", BoundaryType::inlet, {z_max}, uniform({0, 0, -0.01})}};
  EXPECT_EQ(solid_cells(scene), 6 * 24 * 24);
}

TEST(Geometry, BodyAtOnePeriodicFaceBlocksTheOther) {
  Scene scene = box_with({box_mesh({{20, 4, 4}, {30, 8, 8}})});
  scene.domain.periodic = {true, false, false};
  const Voxels voxels = voxels_of(scene);
  EXPECT_EQ(voxels.block.grid.count() - voxels.air_cells, 64);
  EXPECT_FALSE(voxels.is_open({0, 5, 5}, along(0, -1)));
  EXPECT_TRUE(voxels.is_open({0, 15, 5}, along(0, -1)));
}

TEST(Geometry, PartsThatDoNothingAreReported) {
  Scene scene = box_with({box_mesh({{1000, 0, 0}, {3000, 500, 500}})});
  Remarks remarks;
  voxelize(scene, scene.block({}), remarks);
  EXPECT_THAT(remarks.warnings, Contains(HasSubstr("part0 touches no air")));
  scene.parts[0].from_file = true;
  EXPECT_THAT([&] { voxels_of(scene); }, ThrowsMessage<SetupError>(HasSubstr("2000 x 500 x 500 m")));
  EXPECT_THAT(
      [] {
        voxels_of(box_with({box_mesh({{-1, -1, -1}, {25, 25, 25}})}));
      },
      ThrowsMessage<SetupError>(HasSubstr("air_at")));
}

TEST(Probes, InterpolateFromTheAirThatTheyCanSee) {
  Scene scene = box_with({box_mesh({{12, -1, -1}, {12, 25, 25}}), box_mesh({{2, 2, 2}, {6.5, 6, 6}})});
  scene.boundaries = {{"top", BoundaryType::slip, {z_max}}};
  scene.initial.pressure = varying([](const Vec3& p) { return p[0] < 12 ? 1e-3 : -1e-3; });
  scene.initial.velocity = {
      varying([](const Vec3& p) { return 1e-3 * (p[0] + 2 * p[1] - p[2]); }), {}, {0.01}};
  const std::unique_ptr<Device> device = open_cpu();
  Simulation simulation(scene, *device);
  const auto readings =
      PointSampler(
          simulation,
          {{17.2, 9.9, 13.6}, {11.8, 9, 9}, {12.2, 9, 9}, {6.5, 4, 4}, {6.2, 4, 4}, {4, 4, 4}, {9, 9, 24}})
          .read();
  EXPECT_NEAR(readings[0].value().velocity[0], 1e-3 * (17.2 + 19.8 - 13.6), 1e-8);
  EXPECT_NEAR(readings[1].value().pressure, 1e-3, 1e-8);
  EXPECT_NEAR(readings[2].value().pressure, -1e-3, 1e-8);
  EXPECT_NEAR(readings[3].value().pressure, 1e-3, 1e-8) << "on a wall";
  EXPECT_FALSE(readings[4]) << "just inside a solid";
  EXPECT_FALSE(readings[5]);
  EXPECT_NEAR(readings[6].value().velocity[2], 0, 1e-9) << "on a slip face";
}

}  // namespace
}  // namespace lbm::test
