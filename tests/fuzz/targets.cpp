// libFuzzer targets for the parsers. LBM_FUZZ_TARGET picks one. A parser may refuse its input, and nothing
// else.
#include <cstdlib>
#include <map>

#include "io/case/document.hpp"
#include "io/case/entry.hpp"
#include "io/case/wall_time.hpp"
#include "io/meshes/mesh_formats.hpp"
#include "io/text/text_table.hpp"
#include "solver/surfaces/surface.hpp"

namespace lbm {
namespace {

template <class Work>
void may_refuse(const Work& work) {
  try {
    work();
  } catch (const InputError&) {
    return;
  }
}

/// What a parser lets through must be safe to repair.
template <Mesh (*Parse)(std::string_view)>
void fuzz_mesh(std::string_view bytes) {
  const Mesh mesh = Parse(bytes);
  if (!mesh.faces.empty()) Surface(mesh, Holes::automatic).encloses(mesh.vertices.front());
}

void fuzz_table(std::string_view bytes) { parse_table(bytes, {"x"}).numbers("x", Dimension::length); }

void try_as_wall_times(const Node& node) {
  for (const Node& child : node.children) try_as_wall_times(child);
  may_refuse([&] { parse_wall_time(node.text); });
}

/// The first line is also tried as a --set option.
void fuzz_case(std::string_view bytes) {
  Node root = parse_value(std::string(bytes), "fuzz");
  may_refuse([&] { apply_override(root, std::string(bytes.substr(0, bytes.find('\n')))); });
  try_as_wall_times(root);
  CaseContext context;
  Entry(root, case_grammar(), context).inspect();
  may_refuse([&] { context.mistakes.raise(); });
  to_yaml(root);
}

}  // namespace
}  // namespace lbm

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace lbm;
  static const std::map<std::string, void (*)(std::string_view)> targets{{"stl", fuzz_mesh<parse_stl>},
                                                                         {"obj", fuzz_mesh<parse_obj>},
                                                                         {"ply", fuzz_mesh<parse_ply>},
                                                                         {"table", fuzz_table},
                                                                         {"case", fuzz_case}};
  static const auto target = targets.at(std::getenv("LBM_FUZZ_TARGET"));
  may_refuse([&] { target({data, size}); });
  return 0;
}
