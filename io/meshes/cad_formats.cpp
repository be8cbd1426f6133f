#include "io/meshes/cad_formats.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

namespace lbm {
namespace {

constexpr CadFormat step_format{"STEP", "lbm_read_step", "Open CASCADE", "libocct-data-exchange-dev"};
constexpr CadFormat gltf_format{"glTF", "lbm_read_gltf", "Assimp", "libassimp-dev"};
constexpr CadFormat three_mf_format{"3MF", "lbm_read_3mf", "libzip and pugixml", "libzip-dev libpugixml-dev"};

/// It lies beside the program in the build folder, and among the libraries once that is installed.
std::optional<std::filesystem::path> find_cad_module() {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {".", LBM_MODULE_FOLDER}) {
    const std::filesystem::path module = (folder / place / "lbm_cad.so").lexically_normal();
    if (std::filesystem::exists(module)) return module;
  }
  return std::nullopt;
}

}  // namespace

const CadFormat* find_cad_format(std::string_view ending) {
  if (ending == ".step" || ending == ".stp") return &step_format;
  if (ending == ".gltf" || ending == ".glb") return &gltf_format;
  return ending == ".3mf" ? &three_mf_format : nullptr;
}

CadReader& load_reader(const CadFormat& format, const std::filesystem::path& file) {
  if (const auto path = find_cad_module()) {
    void* module = dlopen(path->c_str(), RTLD_LAZY);
    if (module == nullptr) {
      throw InputError(
          fmt::format("cannot read {}, as lbm's reader of {} does not load: {}. Install that "
                      "library, or build lbm again.",
                      file.string(), format.name, dlerror()));
    }
    if (void* reader = dlsym(module, format.reader)) return *reinterpret_cast<CadReader*>(reader);
  }
  throw InputError(fmt::format(
      "cannot read {}: this lbm was built without {}, which {} needs, or copied without its "
      "lbm_cad.so. Install {} and build lbm again (with no root, see docs/clusters.md), or export "
      "the model as STL.",
      file.string(), format.libraries, format.name, format.packages));
}

}  // namespace lbm
