#include <numbers>
#include <random>

#include <gmock/gmock.h>

#include "solver/monitors/point_sampler.hpp"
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
  Diagnostics diagnostics;
  return std::move(voxel_levels_of(scene, diagnostics).front());
}

Index solid_cells(const Scene& scene) { return scene.grid().count() - voxels_of(scene).active_cells; }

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
    const Vec3 hit =
        scene.domain.lattice().centre(voxels.block.grid.cell_at(cut.offset)) + cut.fraction * link;
    ASSERT_NEAR(length(hit - centre), 8.2, 1.5e-3);
  }
  EXPECT_NEAR(static_cast<double>(solid_cells(scene)) / (4 * pi / 3 * std::pow(8.2, 3)), 1, 0.01);
}

/// Counted from both ends, which must agree.
Index links_round_edges(const Mesh& mesh) {
  const Scene scene = box_with({mesh});
  const Voxels voxels = voxels_of(scene);
  const Grid& grid = voxels.block.grid;
  Index count = 0;
  for (const Cut& cut : voxels.cuts.all()) {
    if (!cut.leads_round_edge) continue;
    ++count;
    EXPECT_FALSE(
        voxels.is_open(grid.follow(grid.cell_at(cut.offset), cut.direction).cell, opposite(cut.direction)));
  }
  return count;
}

TEST(Geometry, LinksRoundSharpEdgesAreCutWhereverTheEdgesLie) {
  // An edge of n cells has n links straight round it, and 2 (n - 1) slanting ones.
  for (const double shift : {0.0, 0.1, 0.45, 0.55, 0.9}) {
    const Vec3 corner{5 + shift, 6 + shift, 7 - shift};
    EXPECT_EQ(links_round_edges(box_mesh({corner, corner + Vec3{4, 5, 6}})), 2 * 4 * (10 + 13 + 16)) << shift;
  }
  // Centres on a face are solid, and the links that run along the face see it edge on.
  for (const double x : {5.5, 5.3}) {
    Mesh box = box_mesh({{x, 6.5, 7.5}, {8.5, 10.5, 12.5}});
    for (int round = 0; round < 4; ++round) {
      EXPECT_EQ(links_round_edges(box), 2 * 4 * (10 + 13 + 16)) << x << " in round " << round;
      for (Triple<int>& face : box.faces) std::swap(face[0], face[1]);
      if (round == 1) std::reverse(box.faces.begin(), box.faces.end());
    }
  }
  Mesh turned = box_mesh({{7, 7, 7}, {16, 16, 16}});
  turned.rotate({1, 2, 3}, 0.7, {12, 12, 12});
  EXPECT_GT(links_round_edges(turned), 12 * 9);
}

TEST(Geometry, SheetThroughCellCentresHasTheEdgesOfAThinPlate) {
  const int of_plate = links_round_edges(box_mesh({{8.49, 6, 7}, {8.51, 11, 13}}));
  ASSERT_GT(of_plate, 0);
  Mesh sheet = box_mesh({{8.5, 6, 7}, {8.5, 11, 13}});
  EXPECT_EQ(links_round_edges(sheet), of_plate);
  for (Triple<int>& face : sheet.faces) std::swap(face[0], face[1]);
  EXPECT_EQ(links_round_edges(sheet), of_plate);
}

TEST(Geometry, CurvedWallsAndTiltedSheetsHaveNoSharpEdges) {
  EXPECT_EQ(links_round_edges(sphere_mesh({11.3, 12.1, 12.7}, 3.2, 1e-3)), 0);
  Mesh sheet = box_mesh({{12.2, -30, -30}, {12.2, 50, 50}});
  sheet.rotate({0, 1, 2}, 0.8, {12, 12, 12});
  EXPECT_EQ(links_round_edges(sheet), 0);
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
  EXPECT_EQ(voxels.block.grid.count() - voxels.active_cells, 6 * 6 * 6);
  for (const Cut& cut : voxels.cuts.all()) ASSERT_NEAR(cut.fraction, 1, 1e-6);
}

TEST(Geometry, AirAtPicksTheInsideOfAShell) {
  Scene scene = box_with({box_mesh({{2, 2, 2}, {22, 22, 22}}), box_mesh({{4, 4, 4}, {8, 8, 8}})});
  scene.domain.air_at = Vec3{15, 15, 15};
  EXPECT_EQ(voxels_of(scene).active_cells, 8000 - 64);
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
  EXPECT_EQ(voxels.block.grid.count() - voxels.active_cells, 64);
  EXPECT_FALSE(voxels.is_open({0, 5, 5}, along(0, -1)));
  EXPECT_TRUE(voxels.is_open({0, 15, 5}, along(0, -1)));
}

TEST(Geometry, PartsThatDoNothingAreReported) {
  Scene scene = box_with({box_mesh({{1000, 0, 0}, {3000, 500, 500}})});
  Diagnostics diagnostics;
  voxel_levels_of(scene, diagnostics);
  EXPECT_THAT(diagnostics.warnings, Contains(HasSubstr("part0 touches no air")));
  scene.parts[0].from_file = true;
  EXPECT_THAT([&] { voxels_of(scene); }, ThrowsMessage<SetupError>(HasSubstr("2000 x 500 x 500 m")));
  EXPECT_THAT(
      [] {
        voxels_of(box_with({box_mesh({{-1, -1, -1}, {25, 25, 25}})}));
      },
      ThrowsMessage<SetupError>(HasSubstr("air_at")));
}

TEST(Geometry, TerrainWithCornersOnCellCentresLeavesNoGap) {
  const auto height = [](int x, int y) { return 8.5 + (x * 7 + y * 3) % 5; };
  Mesh terrain;
  double volume = 0;
  for (int y = -4; y <= 28; y += 4) {
    for (int x = -4; x <= 28; x += 4) {
      const int n = static_cast<int>(terrain.vertices.size());
      terrain.vertices.push_back({x + 0.5, y + 0.5, height((x + 24) % 24, (y + 24) % 24)});
      if (x < 28 && y < 28)
        terrain.faces.insert(terrain.faces.end(), {{n, n + 1, n + 10}, {n, n + 10, n + 9}});
      if (x >= 0 && x < 24 && y >= 0 && y < 24) volume += 16 * (60 - height(x, y));
    }
  }
  Scene scene = box_with({terrain});
  scene.domain = {.cells = {24, 24, 60}, .air_at = Vec3{12, 12, 50}};
  const Voxels voxels = voxels_of(scene);
  EXPECT_NEAR(static_cast<double>(voxels.active_cells) / volume, 1, 0.01);
  EXPECT_FALSE(voxels.is_air({12, 12, 0}));
}

std::vector<std::string> warnings_of(const Scene& scene) {
  Diagnostics diagnostics;
  voxel_levels_of(scene, diagnostics);
  return diagnostics.warnings;
}

TEST(Geometry, PipesKeepTheirEndsAndPlatesTheirHolesUnlessTold) {
  Mesh pipe = cylinder_mesh({2, 12, 12}, {22, 12, 12}, 2.2, 0, 1e-2);
  std::erase_if(pipe.faces,
                [&](const Triple<int>& f) { return pipe.vertices[f[0]][0] == pipe.vertices[f[2]][0]; });
  Scene scene = box_with({pipe});
  EXPECT_EQ(solid_cells(scene), 0);
  scene.parts[0].holes = Holes::close;
  EXPECT_EQ(solid_cells(scene), 20 * 16);

  Mesh plate = cylinder_mesh({12, 12, 12}, {13, 12, 12}, 9, 0.5, 1e-2);
  std::erase_if(plate.faces,
                [&](const Triple<int>& f) { return plate.vertices[f[0]][0] + plate.vertices[f[2]][0] > 24; });
  EXPECT_EQ(Surface(plate, Holes::automatic).defects().closed_holes, 0);
}

TEST(Geometry, PocketsAndNarrowGapsAreReported) {
  Scene scene = box_with({box_mesh({{-1, -1, 6}, {25, 25, 6}})});
  scene.domain.air_at = Vec3{12, 12, 12};
  EXPECT_THAT(warnings_of(scene), Contains(HasSubstr("Sealed pockets of 3456 cells")));
  const auto with_gap = [](double width) {
    return box_with({box_mesh({{4, 4, 4}, {10.2, 20, 20}}), box_mesh({{10.2 + width, 4, 4}, {20, 20, 20}})});
  };
  for (const double width : {0.6, 1.6})
    EXPECT_THAT(warnings_of(with_gap(width)), Contains(HasSubstr("gaps under two cells"))) << width;
  EXPECT_THAT(warnings_of(with_gap(2.2)), testing::IsEmpty());
  EXPECT_THAT(warnings_of(box_with({sphere_mesh({12, 12, 6}, 6, 1e-2)})), testing::IsEmpty());
}

/// A turned ellipsoid and a turned box that overlap, near the middle of a cube of 24 cells.
Mesh random_body(std::mt19937& random) {
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  Mesh mesh = joined(sphere_mesh({}, 1, 1e-2), box_mesh({{0, -0.4, -0.5}, {1.2, 0.5, 0.3}}));
  mesh.scale({between(3, 6), between(3, 6), between(3, 6)});
  mesh.rotate({between(-1, 1), between(-1, 1), 1}, between(0, 6), {});
  mesh.translate({between(11, 13), between(11, 13), between(11, 13)});
  return mesh;
}

/// Expects the other mesh to give the same cells and cuts, where `place` and `turn` take a cell and a
/// direction.
void expect_same_voxels(const Mesh& mesh, const Mesh& other, const std::function<Cell(const Cell&)>& place,
                        const std::function<int(int)>& turn = std::identity()) {
  const Voxels a = voxels_of(box_with({mesh}));
  const Voxels b = voxels_of(box_with({other}));
  EXPECT_EQ(a.active_cells, b.active_cells);
  ASSERT_EQ(a.cuts.all().size(), b.cuts.all().size());
  for (const Cut& cut : a.cuts.all()) {
    const std::span<const Cut> twins =
        b.cuts.at(b.block.grid.offset(place(a.block.grid.cell_at(cut.offset))));
    const auto twin = std::find_if(twins.begin(), twins.end(),
                                   [&](const Cut& c) { return c.direction == turn(cut.direction); });
    ASSERT_NE(twin, twins.end());
    ASSERT_NEAR(twin->fraction, cut.fraction, 0.02);
  }
}

TEST(GeometryProperty, OrderWindingAndRepeatsOfTrianglesChangeNothing) {
  for (std::mt19937 random(1); const int round : {0, 1, 2, 3, 4, 5, 6, 7}) {
    SCOPED_TRACE(round);
    const Mesh mesh = random_body(random);
    Mesh mixed = mesh;
    mixed.faces.insert(mixed.faces.end(), mesh.faces.begin(), mesh.faces.begin() + 50 * round);
    std::shuffle(mixed.faces.begin(), mixed.faces.end(), random);
    for (Triple<int>& face : mixed.faces) std::shuffle(face.begin(), face.end(), random);
    expect_same_voxels(mesh, mixed, std::identity());
  }
}

TEST(GeometryProperty, SheetThroughCellCentresIsCutLikeAThinPlateHoweverItIsWound) {
  const Mesh plate = box_mesh({{8.499, 6.2, 7.7}, {8.501, 11.1, 13.4}});
  Mesh sheet = box_mesh({{8.5, 6.2, 7.7}, {8.5, 11.1, 13.4}});
  expect_same_voxels(plate, sheet, std::identity());
  for (Triple<int>& face : sheet.faces) std::swap(face[0], face[1]);
  expect_same_voxels(plate, sheet, std::identity());
}

TEST(GeometryProperty, WholeCellMovesAndQuarterTurnsMoveTheVoxelsAlong) {
  for (std::mt19937 random(2); const int round : {0, 1, 2, 3, 4, 5, 6, 7}) {
    SCOPED_TRACE(round);
    const Mesh mesh = random_body(random);
    const Cell shift{round % 3 - 1, round / 3 - 1, 1};
    Mesh other = mesh;
    other.translate(to_vec3(shift));
    expect_same_voxels(mesh, other, [&](const Cell& cell) { return cell + shift; });
    other = mesh;
    other.rotate({0, 0, 1}, pi / 2, {12, 12, 12});
    expect_same_voxels(
        mesh, other,
        [](const Cell& cell) {
          return Cell{23 - cell[1], cell[0], cell[2]};
        },
        [](int i) {
          return direction_of({-component(i, 1), component(i, 0), component(i, 2)});
        });
  }
}

TEST(GeometryProperty, AnyTurnAndMoveKeepsExactlyTheCellsInsideABox) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> any(-1, 1);
  for (int round = 0; round < 20; ++round) {
    const Vec3 axis{any(random), any(random), any(random)};
    const Vec3 centre = Vec3{12, 12, 12} + axis;
    const Bounds box{{-6, -4, -2.5}, {6, 4, 2.5}};
    Mesh mesh = box_mesh(box);
    mesh.rotate(axis, round, {});
    mesh.translate(centre);
    const Scene scene = box_with({mesh});
    const Voxels voxels = voxels_of(scene);
    Mesh centres;
    for (Index i = 0; i < 24 * 24 * 24; ++i)
      centres.vertices.push_back(scene.domain.lattice().centre(voxels.block.own.cell(i)) - centre);
    centres.rotate(axis, -round, {});
    for (Index i = 0; i < std::ssize(centres.vertices); ++i) {
      const bool is_air = voxels.is_air(voxels.block.own.cell(i));
      ASSERT_EQ(box.grown(is_air ? -1e-3 : 1e-3).contains(centres.vertices[i]), !is_air) << round;
    }
  }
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
