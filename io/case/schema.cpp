#include "io/case/schema.hpp"

#include <span>

#include <fmt/format.h>

#include "io/case/rule.hpp"
#include "io/text/json.hpp"

namespace lbm {
namespace {

Json schema_of(const Rule& rule);

Json words_of(const Rule& rule) {
  Json words = rule.words;
  // YAML reads these two as truth values, unless they are in quotes.
  if (rule.words.front() == "false") words.insert(words.end(), {false, true});
  return {{"enum", words}};
}

Json schema_of_number(const Rule& rule) {
  Json schema{{"type", needs_unit(rule.dimension) ? Json("string") : Json({"number", "string"})}};
  if (rule.lowest > -Rule::unbounded)
    schema[rule.excludes_lowest ? "exclusiveMinimum" : "minimum"] = rule.lowest;
  if (rule.highest < Rule::unbounded) schema["maximum"] = rule.highest;
  if (rule.kind == Rule::Kind::count) schema["type"] = {"integer", "string"};
  return schema;
}

Json schema_of_map(const Rule& rule) {
  Json schema{{"type", {"object", "null"}}, {"additionalProperties", false}};
  for (const Rule& member : rule.members) {
    // The variants describe their own keys.
    const bool is_described = rule.variants.empty() || member.is_required;
    schema["properties"][std::string(member.key)] = is_described ? schema_of(member) : Json(true);
    if (member.is_required) schema["required"].push_back(member.key);
    if (member.is_alternative) schema["oneOf"].push_back({{"required", Json::array({member.key})}});
    if (member.is_required || member.is_alternative) schema["type"] = "object";
  }
  for (const Rule& variant : rule.variants) {
    const Json is_it{{"properties", {{"type", {{"const", variant.key}}}}},
                     {"required", Json::array({"type"})}};
    schema["allOf"].push_back({{"if", is_it}, {"then", schema_of_map(variant)}});
  }
  return schema;
}

Json schema_of_list(const Rule& rule) {
  Json schema{{"type", "array"}};
  for (const Rule& item : rule.members) schema["items"].push_back(schema_of(item));
  if (rule.members.size() == 1) schema["items"] = Json(schema["items"][0]);
  if (rule.length > 0)
    schema.update({{"minItems", rule.takes_single ? 1 : rule.length}, {"maxItems", rule.length}});
  if (rule.takes_file) schema["type"] = {"array", "string"};
  return rule.takes_single ? Json{{"anyOf", Json::array({schema["items"], schema})}} : schema;
}

Json schema_of_names(const Rule& rule) {
  Json schema{{"type", {"object", "null"}},
              {"propertyNames", {{"pattern", "^[^ -,./:-@\\[-^`{-~]+$"}}},
              {"additionalProperties", schema_of(rule.members.front())}};
  for (const Rule& reserved : std::span(rule.members).subspan(1))
    schema["properties"][std::string(reserved.key)] = schema_of(reserved);
  return schema;
}

Json schema_of_value(const Rule& rule) {
  if (rule.kind == Rule::Kind::map) return schema_of_map(rule);
  if (rule.kind == Rule::Kind::list) return schema_of_list(rule);
  if (rule.kind == Rule::Kind::anything) return Json::object();
  if (rule.kind == Rule::Kind::word) return words_of(rule);
  if (rule.kind == Rule::Kind::text) return {{"type", {"string", "number"}}};
  return rule.kind == Rule::Kind::names ? schema_of_names(rule) : schema_of_number(rule);
}

std::string description_of(const Rule& rule) {
  std::string text = fmt::format("{}.", rule.help);
  const bool is_vector = rule.length == 3;
  const Rule& value = is_vector ? rule.members.front() : rule;
  if (value.dimension != Dimension::none) {
    constexpr std::array formulas{"", ", or a formula in t", ", or a formula in x, y and z",
                                  ", or a formula in x, y, z and t"};
    text += fmt::format(" {} is {}{}.", is_vector ? "Each value" : "It", describe(value.dimension),
                        formulas[static_cast<std::size_t>(value.varies)]);
  }
  return rule.fallback.empty() || rule.fallback == "{}" ? text
                                                        : fmt::format("{} Default: {}", text, rule.fallback);
}

Json schema_of(const Rule& rule) {
  Json schema = rule.help.empty() ? Json::object() : Json{{"description", description_of(rule)}};
  const bool has_two_forms = !rule.words.empty() && rule.kind != Rule::Kind::word;
  schema.update(has_two_forms ? Json{{"anyOf", Json::array({words_of(rule), schema_of_value(rule)})}}
                              : schema_of_value(rule));
  return schema;
}

}  // namespace

std::string case_schema() {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", "lbm case"}};
  schema.update(schema_of(case_grammar()));
  return json_text(schema);
}

}  // namespace lbm
