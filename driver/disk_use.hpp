#pragma once

#include "io/case/case.hpp"

namespace lbm {

/// About the most that the results folder will hold, in bytes, without compression.
double disk_use(const Case& definition, const Schedule& schedule, Storage storage);

}  // namespace lbm
