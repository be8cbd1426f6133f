#include "io/case/mistakes.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text/scanner.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

constexpr std::size_t most_mistakes = 100;

/// Of a message that begins with "case.yaml:12: ".
double line_of_mistake(std::string_view message) {
  const std::string_view source = message.substr(0, message.find(": "));
  return to_number(source.substr(source.rfind(':') + 1)).value_or(std::numeric_limits<double>::max());
}

}  // namespace

void Mistakes::add(const std::string& message) {
  if (messages_.size() < most_mistakes && std::count(messages_.begin(), messages_.end(), message) == 0)
    messages_.push_back(message);
}

bool Mistakes::attempt(const std::function<void()>& work) {
  if (messages_.size() == most_mistakes) raise();
  try {
    work();
    return true;
  } catch (const InputError& error) {
    add(error.what());
    return false;
  }
}

void Mistakes::raise() const {
  if (messages_.empty()) return;
  if (messages_.size() == 1) throw InputError(messages_.front());
  std::vector<std::string> sorted = messages_;
  std::stable_sort(sorted.begin(), sorted.end(), [](const std::string& a, const std::string& b) {
    return line_of_mistake(a) < line_of_mistake(b);
  });
  throw InputError(fmt::format("The case has {}{} mistakes.\n{}",
                               sorted.size() == most_mistakes ? "at least " : "", sorted.size(),
                               fmt::join(sorted, "\n")));
}

}  // namespace lbm
