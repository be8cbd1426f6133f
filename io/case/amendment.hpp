#pragma once

#include "io/case/case.hpp"

namespace lbm {

/// Changes a document that has its overrides and its `name`, and is otherwise as its user wrote it.
using Amendment = std::function<void(Node& document)>;

/// As read_case, for the document that `amend` leaves.
Case read_amended_case(const std::filesystem::path& file, const std::vector<std::string>& overrides,
                       const Amendment& amend);

}  // namespace lbm
