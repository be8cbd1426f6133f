#pragma once

#include <filesystem>

#include "solver/geometry/mesh.hpp"

namespace lbm {

/// Text or binary. Throws an InputError that names the cause for a file that is cut short, empty or damaged.
Mesh read_stl(const std::filesystem::path& file);

}  // namespace lbm
