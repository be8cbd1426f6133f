#pragma once

#include "io/case/rule.hpp"

namespace lbm {

bool is_among(std::string_view word, const Options& options);

/// The option of which a word looks like a misspelling.
std::optional<std::string_view> likely_meaning(std::string_view word, const Options& options);

/// "Did you mean `velocity`?", or else a list of the options.
std::string suggest(std::string_view word, const Options& options);

}  // namespace lbm
