// Which of a run's figures answer the question that its case asks.
#pragma once

#include "io/case/document.hpp"
#include "io/text/json.hpp"

namespace lbm {

/// Up to eight keys of the summary's `mean` or `final`, the weightiest first. Those that the case names come
/// first, then what its coefficients, purifiers, heated parts, rotors, fans, sensors and shape probes are
/// there to find. If that makes fewer than three, plainer figures fill up.
std::vector<std::string> answer_columns(const Json& summary, const Node& saved_case);

/// Those of `time.stop_when` and `columns`.
std::vector<std::string> named_columns(const Node& saved_case);

}  // namespace lbm
