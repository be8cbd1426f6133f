#include <fmt/format.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

/// A key may be one dotted path, or maps within maps as `--set` makes them.
void read_variations(const Entry& entry, const std::string& path, std::vector<Variation>& variations) {
  const Node& node = entry.node();
  if (node.kind == Node::Kind::map || path.empty()) {
    entry.for_each_member([&](const Entry& member) {
      read_variations(member, path.empty() ? member.key() : path + "." + member.key(), variations);
    });
    return;
  }
  if (node.kind != Node::Kind::list || node.children.empty())
    entry.fail("this must be a list of the values that the key is to take, as in [20, 30, 40].");
  if (path == "study" || path.starts_with("study.") || path == "name")
    entry.fail("a study cannot vary this. Remove it.");
  // The later one is from the command line.
  std::erase_if(variations, [&](const Variation& earlier) { return earlier.key == path; });
  Variation& variation = variations.emplace_back(Variation{path, {}, {}, node.from_command_line});
  for (const Node& value : node.children) {
    const std::string text = value.kind == Node::Kind::scalar ? value.text : to_line(value);
    if (std::ranges::count(variation.values, text) > 0)
      entry.fail(fmt::format("`{}` stands twice. Remove one.", text));
    variation.values.push_back(text);
    variation.yaml.push_back(to_line(value));
  }
}

}  // namespace

Study read_study(const Entry& section) {
  Study study;
  if (const auto vary = section.find("vary")) read_variations(*vary, "", study.variations);
  if (const auto grids = section.find("grids")) study.grids = static_cast<int>(grids->integer());
  if (const auto comfort = section.find("wind_comfort")) {
    study.wind_comfort = {comfort->at("rose").file(), comfort->at("plane").text(),
                          static_cast<ComfortStandard>(comfort->at("standard").choice()),
                          comfort->at("height").number()};
    if (const auto roughness = comfort->find("roughness_length"))
      study.wind_comfort->roughness_length = roughness->number();
  }
  return study;
}

}  // namespace lbm
