#pragma once

#include <string>

namespace lbm {

/// The JSON Schema of a case, for editors. It takes every case that lbm does. It cannot see what depends on
/// units, formulas or other keys.
std::string case_schema();

}  // namespace lbm
