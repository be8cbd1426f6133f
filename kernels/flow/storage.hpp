#pragma once

#include <cstdint>

namespace lbm {

/// A layout together with its precision.
enum class Storage : std::uint8_t { distributions_single, distributions_double, compact };

constexpr const char* layout_name(Storage storage) {
  return storage == Storage::compact ? "compact" : "distributions";
}

constexpr int number_bytes(Storage storage) { return storage == Storage::distributions_double ? 8 : 4; }

}  // namespace lbm
