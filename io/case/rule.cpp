#include "io/case/rule.hpp"

#include <algorithm>
#include <functional>

namespace lbm {
namespace {

[[gnu::noinline]] Rule changed(const Rule& rule, const std::function<void(Rule&)>& change) {
  Rule copy = rule;
  change(copy);
  return copy;
}

}  // namespace

Rule Rule::map(std::vector<Rule> keys) { return {.kind = Kind::map, .members = std::move(keys)}; }

Rule Rule::names(Rule each) { return {.kind = Kind::names, .members = {std::move(each)}}; }

Rule Rule::list(Rule item) { return {.kind = Kind::list, .members = {std::move(item)}}; }

Rule Rule::tuple(std::vector<Rule> items) {
  const auto size = static_cast<int>(items.size());
  return {.kind = Kind::list, .members = std::move(items), .length = size};
}

Rule Rule::triple(const Rule& item) { return {.kind = Kind::list, .members = {item}, .length = 3}; }

Rule Rule::quantity(Dimension of, Varies how) {
  return {.kind = Kind::quantity, .dimension = of, .varies = how};
}

Rule Rule::count(double from, double to) { return {.kind = Kind::count, .lowest = from, .highest = to}; }

Rule Rule::word(Options options) { return {.kind = Kind::word, .words = std::move(options)}; }

Rule Rule::as(std::string_view name, std::string_view meaning) const {
  return changed(*this, [&](Rule& rule) {
    rule.key = name;
    rule.help = meaning;
  });
}

Rule Rule::required() const {
  return changed(*this, [](Rule& rule) { rule.is_required = true; });
}

Rule Rule::alternative() const {
  return changed(*this, [](Rule& rule) { rule.is_alternative = true; });
}

Rule Rule::by_default(std::string yaml) const {
  return changed(*this, [&](Rule& rule) { rule.fallback = std::move(yaml); });
}

Rule Rule::or_word(Options options) const {
  return changed(*this, [&](Rule& rule) { rule.words = std::move(options); });
}

Rule Rule::or_single() const {
  return changed(*this, [](Rule& rule) { rule.takes_single = true; });
}

Rule Rule::or_file() const {
  return changed(*this, [](Rule& rule) { rule.takes_file = true; });
}

Rule Rule::positive() const {
  return changed(between(0), [](Rule& rule) { rule.excludes_lowest = true; });
}

Rule Rule::between(double from, double to) const {
  return changed(*this, [&](Rule& rule) {
    rule.lowest = from;
    rule.highest = to;
  });
}

Rule Rule::with(const std::vector<Rule>& keys) const {
  return changed(*this,
                 [&](Rule& rule) { rule.members.insert(rule.members.end(), keys.begin(), keys.end()); });
}

const Rule* Rule::member(std::string_view name) const {
  if (kind == Kind::anything) return this;
  if (kind == Kind::names) {
    const auto reserved = std::ranges::find(members, name, &Rule::key);
    return reserved == members.end() ? &members.front() : &*reserved;
  }
  if (kind != Kind::map && members.size() == 1) return &members.front();
  int number = 0;
  for (const Rule& candidate : members) {
    if (kind == Kind::map ? name == candidate.key : name == std::to_string(number++)) return &candidate;
  }
  return nullptr;
}

Options Rule::keys() const {
  Options all;
  for (const Rule& each : members) all.push_back(each.key);
  return all;
}

Options Rule::alternatives() const {
  Options all;
  for (const Rule& each : members) {
    if (each.is_alternative) all.push_back(each.key);
  }
  return all;
}

}  // namespace lbm
