#include "io/case/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/text/checksum.hpp"

namespace lbm {
namespace {

bool may_change(const std::string& path) {
  for (const char* key : {"version", "name", "time.end", "time.steps", "time.average_from", "time.stop_when",
                          "probes", "columns", "comfort", "output", "solver", "study"}) {
    if (path == key) return true;
  }
  const bool is_of_part = path.starts_with("geometry.") && std::count(path.begin(), path.end(), '.') == 2;
  return is_of_part && (path.ends_with(".coefficients") || path.ends_with(".center"));
}

void collect(const Node& node, const std::string& path, bool is_default, Settings& settings) {
  if (may_change(path)) return;
  is_default = is_default || node.is_default;
  if (node.kind == Node::Kind::scalar) {
    settings[path] = {node.text, node.meaning.empty() ? node.text : node.meaning, is_default};
  }
  // These change the state by being there, even if they are empty.
  if (path == "heat" || (path.starts_with("scalars.") && node.kind == Node::Kind::map))
    settings[path] = {"on", "on", false};
  int number = 0;
  for (const Node& child : node.children) {
    const bool is_item = node.kind == Node::Kind::list;
    const std::string name = is_item ? std::to_string(number++) : child.key;
    // A list of one means the same as its item.
    const bool stands_alone = is_item && node.children.size() == 1;
    collect(child,
            stands_alone   ? path
            : path.empty() ? name
                           : fmt::format("{}.{}", path, name),
            is_default, settings);
  }
}

}  // namespace

Settings flow_settings(const Node& document) {
  Settings settings;
  collect(document, "", false, settings);
  return settings;
}

std::string meanings_of(const Settings& settings) {
  std::string meanings;
  for (const auto& [path, setting] : settings) meanings += fmt::format("{}={}\n", path, setting.meaning);
  return meanings;
}

std::string saved_text(const Node& document, const Settings& settings) {
  return fmt::format("{}# Checksum of the flow's settings and geometry: {:016x}\n", to_yaml(document),
                     checksum_of_text(meanings_of(settings)));
}

std::vector<std::string> changes(const Settings& earlier, const Settings& later) {
  std::vector<std::string> phrases;
  for (const auto& [path, now] : later) {
    const auto before = earlier.find(path);
    if (before == earlier.end()) {
      if (!now.is_default) phrases.push_back(fmt::format("{} is new", path));
    } else if (before->second.meaning != now.meaning) {
      phrases.push_back(before->second.text == now.text
                            ? fmt::format("{}: the content of {} has changed", path, now.text)
                            : fmt::format("{} was {} and is now {}", path, before->second.text, now.text));
    }
  }
  for (const auto& [path, before] : earlier) {
    if (!later.contains(path) && !before.is_default) phrases.push_back(fmt::format("{} is gone", path));
  }
  return phrases;
}

}  // namespace lbm
