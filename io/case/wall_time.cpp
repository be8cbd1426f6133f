#include "io/case/wall_time.hpp"

#include <sstream>

#include "io/case/entry.hpp"

namespace lbm {

double parse_wall_time(const std::string& text) {
  Node node{.kind = Node::Kind::scalar, .text = text, .source = "--wall-time " + text};
  const Rule rule = Rule::quantity(Dimension::time).positive();
  CaseContext context;
  const Entry entry(node, rule, context);
  const bool has_days =
      text.find('-') != std::string::npos && text.find_first_not_of("0123456789:-") == std::string::npos;
  if (!has_days && text.find(':') == std::string::npos) return entry.number();

  constexpr std::array<double, 4> seconds_in{86400, 3600, 60, 1};
  const auto colons = static_cast<std::size_t>(std::count(text.begin(), text.end(), ':'));
  const bool is_clock = text.find_first_not_of("0123456789:-") == std::string::npos && colons <= 2 &&
                        std::count(text.begin(), text.end(), '-') <= 1 &&
                        (!has_days || text.find('-') < text.find(':'));
  std::string fields = text;
  std::replace_if(
      fields.begin(), fields.end(), [](char c) { return c == '-' || c == ':'; }, ' ');
  std::istringstream stream(fields);
  double seconds = 0;
  for (std::size_t i = 0; is_clock && i < colons + (has_days ? 2 : 1); ++i) {
    double value = 0;
    stream >> value;
    seconds += value * seconds_in[has_days ? i : 3 - colons + i];
  }
  if (!stream || seconds <= 0)
    entry.fail("give a time above zero, such as 4h, 90min, 04:00:00 or 1-12:00:00.");
  return seconds;
}

}  // namespace lbm
