// An entry's place in the tree. entry_values.cpp reads what it holds.
#include "io/case/entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/text/encoding.hpp"

namespace lbm {
namespace {

/// A sentence on what belongs in a map.
std::string keys_of_map(const Rule& rule) {
  if (rule.kind == Rule::Kind::anything) return "Its keys are those of the case, each with a list of values.";
  if (rule.kind == Rule::Kind::names) {
    const Rule& each = rule.members.front();
    if (each.kind != Rule::Kind::map) return "Its keys are names, each with its value.";
    return "Its keys are names of your choice, each with a map of its own. " + keys_of_map(each);
  }
  const Options alternatives = rule.alternatives();
  Options others = rule.keys();
  std::erase_if(others, [&](std::string_view key) { return is_among(key, alternatives); });
  if (alternatives.empty()) return fmt::format("The map takes the keys `{}`.", fmt::join(others, "`, `"));
  return fmt::format("The map needs one of the keys `{}`{}.", fmt::join(alternatives, "`, `"),
                     others.empty() ? "" : fmt::format(", and also takes `{}`", fmt::join(others, "`, `")));
}

void set_source(Node& node, const std::string& source) {
  node.source = source;
  for (Node& child : node.children) set_source(child, source);
}

}  // namespace

Entry::Entry(Node& node, const Rule& rule, CaseContext& context, std::string path)
    : node_(&node), rule_(&rule), context_(&context), path_(std::move(path)) {
  for (const Rule& variant : rule.variants) {
    if (const Node* type = node.child("type"); type != nullptr && type->text == variant.key) rule_ = &variant;
  }
}

void Entry::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}{}", node_->source, path_.empty() ? "" : path_ + ": ", message));
}

Entry Entry::child(Node& node, std::string_view name, const Rule& rule) const {
  // Every entry below holds a copy, and no valid name is longer.
  constexpr std::size_t longest_name = 200;
  name = first_letters(name, longest_name);
  return {node, rule, *context_, path_.empty() ? std::string(name) : fmt::format("{}.{}", path_, name)};
}

void Entry::require_map() const {
  if (node_->kind == Node::Kind::empty) node_->kind = Node::Kind::map;
  if (node_->kind == Node::Kind::map) return;
  fail(fmt::format("this must be {}a map of `key: value` pairs, with a space after each colon. {}",
                   rule_->words.empty() ? "" : fmt::format("`{}`, or ", fmt::join(rule_->words, "`, `")),
                   keys_of_map(*rule_)));
}

void Entry::inspect_keys() const {
  require_map();
  const Options keys = rule_->keys();
  const Options rivals = rule_->alternatives();
  node_->children.remove_if([&](Node& node) {
    if (is_among(node.key, keys)) return false;
    // In `{flow_rate: 1,5}`, YAML takes the 5 for a key.
    const bool is_decimals = node.kind == Node::Kind::empty && node.key.find_first_of("0123456789") == 0;
    const std::string remedy = is_decimals ? "Decimals take a point, not a comma." : suggest(node.key, keys);
    attempt([&] { child(node, node.key, *rule_).fail("unknown key. " + remedy); });
    const std::optional<std::string_view> meant = likely_meaning(node.key, keys);
    const auto is_rival = [&](const Node& other) {
      return other.key == *meant || (is_among(*meant, rivals) && is_among(other.key, rivals));
    };
    if (!meant || std::any_of(node_->children.begin(), node_->children.end(), is_rival)) return true;
    node.key = *meant;
    return false;
  });
  for (const Rule& member : rule_->members) {
    if (member.is_required) attempt([&] { at(member.key); });
  }
  if (!rivals.empty()) attempt([&] { alternative(); });
}

void Entry::inspect() const {
  using enum Rule::Kind;
  if (names_file() || (node_->kind == Node::Kind::scalar && is_among(node_->text, rule_->words))) return;
  attempt([&] {
    const Rule::Kind kind = rule_->kind;
    // A misspelt word gives way, like a misspelt key, to the one that was meant.
    if (const auto meant = likely_meaning(node_->text, rule_->words); meant && kind != word) {
      attempt([&] { choice(); });
      node_->text = *meant;
      return;
    }
    if (kind == word) choice();
    if (kind == map) inspect_keys();
    if (kind == map || kind == names || kind == list) {
      for (const Entry& below : kind == list ? items() : members()) below.inspect();
    }
    if (kind == quantity || (kind == interval && !steps())) profile();
    if (kind == count) integer();
    if (kind == Rule::Kind::text) this->text();
  });
}

void Entry::for_each_member(const std::function<void(const Entry&)>& read) const {
  attempt([&] {
    for (const Entry& member : members()) attempt([&] { read(member); });
  });
}

std::optional<Entry> Entry::find(std::string_view key) const {
  require_map();
  Node* node = node_->child(key);
  return node == nullptr ? std::nullopt : std::optional(child(*node, key, *rule_->member(key)));
}

Entry Entry::at(std::string_view key) const { return at(key, rule_->member(key)->fallback); }

Entry Entry::at(std::string_view key, const std::string& fallback) const {
  if (const std::optional<Entry> entry = find(key)) return *entry;
  if (fallback.empty()) fail(fmt::format("`{}` is missing. Add it.", key));
  auto known = context_->defaults.find(fallback);
  if (known == context_->defaults.end())
    known = context_->defaults.emplace(fallback, parse_value(fallback, node_->source)).first;
  Node& added = node_->children.emplace_back(known->second);
  set_source(added, node_->source);
  added.key = key;
  added.is_default = true;
  return child(added, key, *rule_->member(key));
}

Entry Entry::one_of(const Options& keys) const {
  std::vector<Entry> found = members();
  std::erase_if(found, [&](const Entry& member) { return !is_among(member.key(), keys); });
  if (found.empty()) fail(fmt::format("one of `{}` is missing. Add it.", fmt::join(keys, "`, `")));
  if (found.size() > 1) {
    found[1].fail(
        fmt::format("this cannot stand beside `{}`. Remove one of the two (on the command line: "
                    "--set {}=null).",
                    found[0].key(), found[0].path_));
  }
  return found[0];
}

void Entry::allow_only(const Options& keys) const {
  for (const Entry& member : members()) {
    if (!is_among(member.key(), keys))
      member.fail(fmt::format("this has no meaning beside `{}`. Remove it.", keys.front()));
  }
}

std::vector<Entry> Entry::members() const {
  require_map();
  std::vector<Entry> all;
  for (Node& node : node_->children) all.push_back(child(node, node.key, *rule_->member(node.key)));
  return all;
}

std::vector<Entry> Entry::items() const {
  const bool is_list = node_->kind == Node::Kind::list;
  if (!is_list && rule_->takes_single) return {Entry(*node_, rule_->members.front(), *context_, path_)};
  const auto count = is_list ? std::ssize(node_->children) : Index{node_->kind == Node::Kind::scalar};
  if (rule_->length == 3 && node_->kind == Node::Kind::map)
    fail("this must be a list of three values. Give it whole, as in [1, 0, 0].");
  if (rule_->length == 3 && count != 3 && (count != 1 || !rule_->takes_single)) {
    fail(fmt::format("this must be a list of three values, as in [1, 0, 0], and it has {}.{}", count,
                     count > 3 ? " Decimals take a point, and a formula with commas needs quotes." : ""));
  }
  if (!is_list || (rule_->length == 2 && count != 2))
    fail("a curve is a list of pairs, each with its pressure last, as in [[0, 100 Pa], [2, 30 Pa]].");
  std::vector<Entry> all;
  for (Node& node : node_->children) {
    const std::string number = std::to_string(all.size());
    all.push_back(child(node, number, *rule_->member(number)));
  }
  return all;
}

}  // namespace lbm
