// The section `controls`, and the thresholds at which a run stops.
#include <regex>

#include <fmt/format.h>

#include "io/case/sections.hpp"
#include "io/text/column_name.hpp"

namespace lbm {
namespace {

bool is_spelt_as_variable(const std::string& name) {
  return std::regex_match(name, std::regex(R"([A-Za-z]\w{0,199})"));
}

bool is_taken(const std::string& name) {
  return is_among(name, {"x", "y", "z", "t", "pi"}) || is_unit(name) || name.starts_with("value_");
}

/// For a column whose name does not tell its dimension, any unit will do.
double read_level(const Entry& entry, const std::string& column) {
  const Dimension known = ColumnName(column).dimension();
  const std::string text = entry.text();
  const std::optional<Unit> unit = find_unit(text.substr(text.rfind(' ') + 1));
  return entry.number_of(known == Dimension::none && unit ? unit->dimension : known);
}

Threshold read_threshold(const Entry& entry, const std::string& column, bool is_upper) {
  return {column, read_level(entry, column), is_upper};
}

Thermostat read_thermostat(const Entry& on, const Entry& off, const std::string& sensor) {
  const bool cools = on.key() == "on_above";
  Thermostat thermostat{read_threshold(on, sensor, cools), read_threshold(off, sensor, !cools)};
  if (thermostat.on.is_passed_by(thermostat.off.value)) {
    off.fail(fmt::format("this must not lie {} `{}`, or both would hold at once. Swap the two.",
                         cools ? "above" : "below", on.key()));
  }
  return thermostat;
}

Controller read_controller(const Entry& entry) {
  const std::string sensor = entry.at("sensor").text();
  const Entry kind = entry.alternative();
  if (kind.key() != "target") {
    const char* const off = kind.key() == "on_above" ? "off_below" : "off_above";
    entry.allow_only({"sensor", kind.key(), off});
    return {entry.key(), sensor, read_thermostat(kind, entry.at(off), sensor)};
  }
  entry.allow_only({"sensor", "target", "gain", "integral_time"});
  const std::optional<Entry> integral_time = entry.find("integral_time");
  return {entry.key(), sensor,
          PiControl{read_level(kind, sensor), entry.at("gain").number(),
                    integral_time ? integral_time->number() : Rule::unbounded}};
}

}  // namespace

std::shared_ptr<ControlOutputs> declare_controls(const Node& document) {
  const auto section = std::ranges::find(document.children, "controls", &Node::key);
  if (section == document.children.end()) return nullptr;
  std::vector<std::string> names;
  for (const Node& control : section->children) {
    if (is_spelt_as_variable(control.key) && !is_taken(control.key)) names.push_back(control.key);
  }
  return names.empty() ? nullptr : std::make_shared<ControlOutputs>(names);
}

void read_controls(const Entry& section, Case& result) {
  section.for_each_member([&](const Entry& entry) {
    if (!is_spelt_as_variable(entry.key()))
      entry.fail(
          "formulas use this name, so it takes only a letter and then letters, digits and `_`. Rename it.");
    if (is_taken(entry.key())) entry.fail("formulas use that name for something else. Pick another.");
    result.outputs.controllers.push_back(read_controller(entry));
  });
}

std::vector<Threshold> read_thresholds(const Entry& stop_when) {
  std::vector<Threshold> thresholds;
  for (const std::string_view side : {"below", "above"}) {
    const std::optional<Entry> columns = stop_when.find(side);
    for (const Entry& entry : columns ? columns->members() : std::vector<Entry>{})
      thresholds.push_back(read_threshold(entry, entry.key(), side == "above"));
  }
  return thresholds;
}

}  // namespace lbm
