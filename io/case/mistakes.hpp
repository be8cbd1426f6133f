#pragma once

#include <functional>
#include <string>
#include <vector>

namespace lbm {

/// Gathers what is wrong with a case, so that its user learns all of it at once.
class Mistakes {
 public:
  /// A message begins with its source. One that is already there counts once.
  void add(const std::string& message);
  /// Notes the InputError that `work` throws, and returns whether there was none. Once the list is full, it
  /// raises that instead, as more work could add nothing to it.
  bool attempt(const std::function<void()>& work);
  /// Throws an InputError that lists them, the file's by line and then the command line's, if there are any.
  void raise() const;

 private:
  std::vector<std::string> messages_;
};

}  // namespace lbm
