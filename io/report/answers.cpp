#include "io/report/answers.hpp"

#include <fmt/format.h>

namespace lbm {
namespace {

using Names = std::vector<std::string>;

const Node* node_at(const Node& root, std::initializer_list<std::string_view> path) {
  const Node* node = &root;
  for (const std::string_view key : path) node = node == nullptr ? nullptr : node->child(key);
  return node;
}

/// The keys of a map of the case, of whose values `counts` holds.
template <class Test>
Names keys_where(const Node* map, const Test& counts) {
  Names keys;
  if (map == nullptr) return keys;
  for (const Node& entry : map->children) {
    if (counts(entry)) keys.push_back(entry.key);
  }
  return keys;
}

Names keys_of(const Node* map) {
  return keys_where(map, [](const Node& /*entry*/) { return true; });
}

Names keys_with(const Node* map, const Names& any_of) {
  return keys_where(map, [&](const Node& entry) {
    return std::ranges::any_of(any_of, [&](const std::string& key) { return entry.child(key) != nullptr; });
  });
}

class AnswerList {
 public:
  explicit AnswerList(const Json& summary) {
    for (const char* table : {"final", "mean"}) {
      if (!summary.contains(table)) continue;
      for (const auto& [column, value] : summary.at(table).items()) {
        if (value.is_number()) values_[column] = value;
      }
    }
  }

  void add(const std::string& column) {
    if (columns_.size() < most_ && values_.contains(column) && std::ranges::count(columns_, column) == 0)
      columns_.push_back(column);
  }

  /// Of the first few owners that have any, so that one kind cannot crowd out the others.
  void add(const Names& owners, const Names& quantities) {
    constexpr int most_owners = 3;
    int count = 0;
    for (const std::string& owner : owners) {
      const std::size_t before = columns_.size();
      for (const std::string& quantity : quantities) add(fmt::format("{}.{}", owner, quantity));
      if (columns_.size() > before && ++count == most_owners) return;
    }
  }

  /// Those with the largest values first.
  void add_largest(const Names& owners, const Names& quantities) {
    std::multimap<double, std::string, std::greater<>> by_size;
    for (const std::string& owner : owners) {
      for (const std::string& quantity : quantities) {
        const auto found = values_.find(fmt::format("{}.{}", owner, quantity));
        if (found != values_.end()) by_size.emplace(std::abs(found->second), found->first);
      }
    }
    for (int count = 0; const auto& [size, column] : by_size) {
      if (count++ < 3 && size > 0) add(column);
    }
  }

  void fill_only_to(std::size_t count) { most_ = count; }
  const Names& columns() const { return columns_; }

 private:
  std::map<std::string, double> values_;
  std::size_t most_ = 8;
  Names columns_;
};

}  // namespace

Names named_columns(const Node& saved_case) {
  Names columns;
  if (const Node* steady = node_at(saved_case, {"time", "stop_when", "steady"}))
    columns.push_back(steady->text);
  for (const Node* map : {node_at(saved_case, {"time", "stop_when", "below"}),
                          node_at(saved_case, {"time", "stop_when", "above"}), saved_case.child("columns")})
    std::ranges::copy(keys_of(map), std::back_inserter(columns));
  return columns;
}

Names answer_columns(const Json& summary, const Node& saved_case) {
  const Node* parts = saved_case.child("geometry");
  const Node* boundaries = saved_case.child("boundaries");
  const Node* zones = saved_case.child("zones");
  const Node* probes = saved_case.child("probes");
  const Names scalars = keys_of(saved_case.child("scalars"));
  const Names shapes = keys_where(probes, [](const Node& probe) { return probe.child("point") == nullptr; });
  Names delivery_rates;
  for (const std::string& scalar : scalars) delivery_rates.push_back(scalar + "_cadr");

  AnswerList answers(summary);
  // The time at which a threshold was passed is what such a case is run for.
  if (summary.contains("stopped_by")) answers.add("time");
  for (const std::string& column : named_columns(saved_case)) answers.add(column);
  answers.add(keys_with(parts, {"coefficients"}), {"cd", "cl"});
  for (const Node* section : {zones, boundaries})
    answers.add(keys_with(section, {"removes"}), delivery_rates);
  answers.add_largest(keys_where(parts,
                                 [](const Node& part) {
                                   return part.child("power") != nullptr && part.child("power")->text != "0";
                                 }),
                      {"max_temperature"});
  answers.add(keys_with(parts, {"spin"}), {"thrust", "torque", "shaft_power"});
  answers.add(keys_with(zones, {"rotor"}), {"thrust", "torque", "shaft_power"});
  answers.add(keys_with(zones, {"fan"}), {"flow_rate", "pressure_change"});
  for (const std::string& control : keys_with(saved_case.child("controls"), {"sensor"}))
    answers.add(node_at(saved_case, {"controls", control, "sensor"})->text);
  answers.add(shapes, {"temperature", "pmv"});
  answers.add(shapes, scalars);
  answers.add(shapes, {"flow_rate"});

  answers.fill_only_to(3);
  answers.add(shapes, {"draught_rate"});
  answers.add_largest(keys_of(parts), {"max_temperature"});
  answers.add("temperature.mean");
  answers.add(scalars, {"mean"});
  // Forces are the point in a stream, but not in a room or a duct.
  if (saved_case.child("heat") == nullptr && scalars.empty() &&
      keys_with(boundaries, {"flow_rate"}).empty() && node_at(saved_case, {"domain", "air_at"}) == nullptr)
    answers.add_largest(keys_of(parts), {"force_x", "force_y", "force_z"});
  answers.add(keys_of(probes), {"speed"});
  // Of a port's flow and pressure, the one that the case does not set.
  answers.add(keys_with(boundaries, {"flow_rate", "velocity", "profile"}), {"pressure"});
  answers.add(keys_with(boundaries, {"pressure"}), {"flow_rate"});
  answers.add("max_speed");
  return answers.columns();
}

}  // namespace lbm
