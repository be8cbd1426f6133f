#pragma once

#include <string>
#include <utility>
#include <vector>

#include "kernels/base/errors.hpp"

namespace lbm {

/// A setup that cannot run. `key` is the path of the setting at fault, as in "time.step".
class SetupError : public InputError {
 public:
  SetupError(std::string key, const std::string& message) : InputError(message), key_(std::move(key)) {}
  const std::string& key() const { return key_; }

 private:
  std::string key_;
};

/// What the solver has to tell the user about a setup that does run.
struct Diagnostics {
  std::vector<std::string> notes;
  std::vector<std::string> warnings;

  void add(const Diagnostics& more) {
    notes.insert(notes.end(), more.notes.begin(), more.notes.end());
    warnings.insert(warnings.end(), more.warnings.begin(), more.warnings.end());
  }
};

}  // namespace lbm
