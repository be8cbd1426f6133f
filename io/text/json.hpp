#pragma once

#include <nlohmann/json.hpp>

namespace lbm {

using Json = nlohmann::ordered_json;

/// Indented, and with a last line break. Bytes that are no UTF-8, as a path may hold, are replaced.
inline std::string json_text(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace lbm
