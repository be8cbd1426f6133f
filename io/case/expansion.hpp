// What a YAML text comes to once its aliases are written out, found without writing them out.
#pragma once

#include <cstdint>
#include <string>

namespace lbm {

struct Expansion {
  std::int64_t values = 0;
  /// Of keys and values.
  std::int64_t bytes = 0;
};

/// Why a text is refused. Lines count from 1.
struct Refusal {
  int line;
  std::string message;
};

/// Adds the text's expansion to `total`. Throws a Refusal as soon as that passes a limit, and for an alias
/// inside its own anchor or a second document; and yaml-cpp's exceptions.
void add_expansion(const std::string& yaml, Expansion& total);

}  // namespace lbm
