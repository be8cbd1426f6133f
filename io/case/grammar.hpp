// Every key of a case, with its kind of value, its range and its default. What depends on other keys is left
// to the readers of the sections. Words are in the order of the enums that they are read into.
#pragma once

#include <fmt/format.h>

#include "io/case/rule.hpp"

namespace lbm::grammar {

using D = Dimension;
using enum Rule::Varies;

inline Rule value(Dimension dimension, Rule::Varies varies = never) {
  return Rule::quantity(dimension, varies);
}
inline Rule positive(Dimension dimension) { return value(dimension).positive(); }
inline Rule not_negative(Dimension dimension) { return value(dimension).between(0); }
inline Rule share() { return value(D::none).between(0, 1); }
inline Rule vector(Dimension dimension, Rule::Varies varies = never) {
  return Rule::triple(value(dimension, varies));
}
inline Rule point() { return vector(D::length); }
inline Rule origin() { return point().by_default("[0, 0, 0]"); }
inline Rule text() { return {Rule::Kind::text}; }
inline Rule texts() { return Rule::list(text()).or_single(); }
inline Rule flag() { return Rule::word({"false", "true"}).by_default("false"); }
inline Rule section(std::vector<Rule> keys) { return Rule::map(std::move(keys)).by_default("{}"); }
inline Rule named(const Rule& each) { return Rule::names(each).by_default("{}"); }
inline std::string number(double value) { return fmt::format("{}", value); }

Rule box();
Rule shape();
Rule scalar_values(Rule::Varies varies);
Rule part();
Rule boundary();
Rule zone();

}  // namespace lbm::grammar
