#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files/input_file.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/text/text_table.hpp"
#include "kernels/base/errors.hpp"
#include "solver/geometry/patches.hpp"
#include "solver/surfaces/surface.hpp"

namespace lbm {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::filesystem::path seeds = std::filesystem::path(__FILE__).parent_path() / "../fuzz/seeds";

TEST(MeshFiles, EachFormatGivesTheBodysVolume) {
  for (const char* name : {"text.stl", "binary.stl", "text.ply", "little.ply", "big.ply"}) {
    EXPECT_DOUBLE_EQ(Surface(read_mesh(seeds / name).mesh, Holes::keep).volume(), 1.0 / 6) << name;
  }
  const Surface prism(read_mesh(seeds / "prism.obj").mesh, Holes::keep);
  EXPECT_DOUBLE_EQ(prism.volume(), 3);
  EXPECT_FALSE(prism.passes_within(0.1, {1.3, 1.3, 0})) << "a concave face must not reach past its outline";
}

TEST(MeshFiles, KeepNamesAndTheDigitsOfMapCoordinates) {
  const Mesh mesh = parse_stl(
      "\xef\xbb\xbfSOLID \"my window\"\r\nFACET NORMAL nan nan nan\r\nOUTER LOOP\r\nVERTEX 691000.01 "
      "5334000.02 +3e1\r\n"
      "VERTEX 0 0 0\r\nVERTEX 1 0 0\r\nENDLOOP\r\nENDFACET\r\nENDSOLID");
  EXPECT_EQ(mesh.vertices[0], (Vec3{691000.01, 5334000.02, 30}));
  EXPECT_THAT(mesh.solid_names.at(mesh.solid_of(0)), ElementsAre("my window"));
  const Mesh prism = read_mesh(seeds / "prism.obj").mesh;
  EXPECT_THAT(prism.solid_names.at(prism.solid_of(0)), ElementsAre("room", "floor"));
}

TEST(MeshFiles, AThinWindingFaceKeepsItsArea) {
  constexpr int segments = 200;
  constexpr double turn = 5.0 / segments;
  std::string corners;
  std::string face = "f";
  for (int i = 0; i <= 2 * segments + 1; ++i) {
    const double radius = i <= segments ? 1 : 0.98;
    const double angle = turn * (i <= segments ? i : 2 * segments + 1 - i);
    corners += fmt::format("v {} {} 0\n", radius * std::cos(angle), radius * std::sin(angle));
    face += fmt::format(" {}", i + 1);
  }
  const Mesh mesh = parse_obj(corners + face);
  double area = 0;
  for (int i = 0; i < std::ssize(mesh.faces); ++i) area += length(area_vector(mesh.triangle(i)));
  EXPECT_NEAR(area, segments * std::sin(turn) * (1 - 0.98 * 0.98) / 2, 1e-9);
}

const std::string three_corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST(MeshFiles, AFaceBelongsToEachOfItsGroups) {
  const Mesh mesh =
      parse_obj(three_corners + "o my room\ng a b\nf 1 2 3\ng b # glass\nf 1 2 3\ng a\\\nb\nf 1 2 3\n");
  EXPECT_THAT(mesh.solids, ElementsAre(1, 2, 1));
  EXPECT_THAT(solids_named(mesh, "a", ""), ElementsAre(false, true, false));
  EXPECT_THAT(solids_named(mesh, "b", ""), ElementsAre(false, true, true));
  EXPECT_THAT(solids_named(mesh, "a b", ""), ElementsAre(false, true, false));
  EXPECT_THAT(solids_named(mesh, "my room", ""), ElementsAre(true, true, true));
  EXPECT_THROW(solids_named(mesh, "room", ""), SetupError);
  EXPECT_THROW(solids_named(mesh, "glass", ""), SetupError);
}

TEST(MeshFiles, ABackslashCarriesAStatementOnButNotAComment) {
  const Mesh mesh =
      parse_obj("# C:\\models\\\nv 0 0\\\r\n7\nv\\\n1 0 0\nv 0 1 0\nf\\\n1/1\\\n2 \\ \n 3#last\n");
  EXPECT_THAT(mesh.vertices, ElementsAre(Vec3{0, 0, 7}, Vec3{1, 0, 0}, Vec3{0, 1, 0}));
  EXPECT_THAT(mesh.faces, ElementsAre(Triple<int>{0, 1, 2}));
}

TEST(MeshFiles, SurfacesThatAreNotReadAreRefused) {
  const std::string face = three_corners + "f 1 2 3\n";
  for (const char* line : {"surf 0 1 0 1 1 2 3", "bzp 1 2 3", "call wing.obj"}) {
    EXPECT_THAT([&] { parse_obj(face + line); }, ThrowsMessage<InputError>(HasSubstr("in line 5"))) << line;
  }
  EXPECT_EQ(parse_obj(face + "l 1 2\ncstype bspline\ncurv 0 1 1 2\nend\n").faces.size(), 1);
  EXPECT_THAT([] { parse_ply("ply\nformat ascii 1.0\nelement tristrips 1\nend_header\n"); },
              ThrowsMessage<InputError>(HasSubstr("strips")));
}

TEST(MeshFiles, TheSizeLimitHoldsForTheUnpackedBytes) {
  const std::filesystem::path file = std::filesystem::path(testing::TempDir()) / "two_megabytes.gz";
  ASSERT_EQ(std::system(fmt::format("head -c 2000000 /dev/zero | gzip > '{}'", file.string()).c_str()), 0);
  EXPECT_EQ(read_unpacked(file, 2, "").size(), 2'000'000);
  EXPECT_THAT([&] { read_unpacked(file, 1, ""); }, ThrowsMessage<InputError>(HasSubstr("over 1 MB")));
  std::filesystem::remove(file);
}

TEST(MeshFiles, DamageIsNamed) {
  const auto refused = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  EXPECT_THAT([] { parse_stl("solid a\nfacet normal 0 0 1\nouter loop\nvertex 0,5 0 0"); },
              refused("decimals take a point), in line 4"));
  EXPECT_THAT([] { parse_stl("solid a\n"); }, refused("`endsolid` is missing"));
  EXPECT_THAT([] { parse_stl(std::string(200, 'x')); }, refused("not STL"));
  EXPECT_THAT([] { parse_obj("v 0 0 0\nf 1 2 3\n"); }, refused("not among its 1"));
  EXPECT_THAT([] { parse_obj("v 0 0"); }, refused("cut short"));
  const std::string header = "ply\nformat binary_big_endian 1.0\nelement vertex ";
  EXPECT_THAT([&] { parse_ply(header + "299999999\nproperty float x\nend_header\nab"); },
              refused("cut short"));
  EXPECT_THAT([&] { parse_ply(header + "1e12\nend_header\n"); }, refused("up to 300 million"));
  EXPECT_THAT([] { read_mesh("model.iges"); }, refused("no .stl, .obj, .ply, .step"));
}

TEST(TextTable, ReadsQuotesAndCommentsAndNamesWhatIsWrong) {
  const TextTable table = parse_table("# taps\r\nname, X\r\n\"a, \"\"b\"\"\",1.5\r\n\r\nc,-2\r\n", {"x"});
  EXPECT_THAT(table.numbers("x", Dimension::length), ElementsAre(1.5, -2));
  EXPECT_EQ(table.rows[0][0], "a, \"b\"");
  EXPECT_THAT([&] { table.numbers("name", Dimension::none); },
              ThrowsMessage<InputError>(HasSubstr("in row 1 of column `name`")));
  EXPECT_THAT([] { parse_table("x,y\n1,2\n1,5,2\n", {"x"}); },
              ThrowsMessage<InputError>(HasSubstr("in line 3")));
}

}  // namespace
}  // namespace lbm
