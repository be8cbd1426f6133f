#pragma once

#include "io/meshes/cad_module.hpp"

namespace lbm {

struct CadFormat {
  std::string_view name;
  const char* reader;
  /// What the reader is built with, and Debian's packages of that.
  std::string_view libraries, packages;
};

/// By an ending in lower case, such as ".stp". Null for any other kind of file.
const CadFormat* find_cad_format(std::string_view ending);

/// Loads the module. Throws an InputError with the remedy if this lbm has no such reader.
CadReader& load_reader(const CadFormat& format, const std::filesystem::path& file);

}  // namespace lbm
