#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case/document.hpp"
#include "io/case/rule.hpp"
#include "io/report/figures.hpp"

namespace lbm {
namespace {

constexpr std::size_t most_of_a_kind = 200;

/// Without the keys that have their defaults. The rule is null for a key that this release does not know.
std::string one_line(const Node& node, const Rule* rule, const PrivateNames& private_names,
                     bool is_outermost = false) {
  if (node.kind == Node::Kind::scalar) return private_names.removed_from(node.text);
  std::vector<std::string> items;
  for (const Node& child : node.children) {
    const Rule* own = rule == nullptr || node.kind == Node::Kind::list ? nullptr : rule->member(child.key);
    const std::string text = one_line(child, own, private_names);
    if (own != nullptr && text == own->fallback) continue;
    items.push_back(node.kind == Node::Kind::list ? text : fmt::format("{}: {}", child.key, text));
  }
  const std::string inside = fmt::format("{}", fmt::join(items, ", "));
  return is_outermost ? inside : node.kind == Node::Kind::list ? "[" + inside + "]" : "{" + inside + "}";
}

}  // namespace

std::string case_table(const Node& root, const PrivateNames& private_names) {
  std::vector<std::vector<std::string>> rows{{}};
  if (const Node* domain = root.child("domain"); domain != nullptr && domain->child("wind_from") != nullptr)
    rows.push_back({"Wind", "from", escaped(domain->child("wind_from")->text)});
  for (const auto& [section, noun] :
       {std::pair{"geometry", "Part"}, {"boundaries", "Boundary"}, {"zones", "Zone"}}) {
    if (root.child(section) == nullptr) continue;
    const std::list<Node>& entries = root.child(section)->children;
    std::size_t count = 0;
    for (const Node& entry : entries) {
      if (count++ == most_of_a_kind) {
        rows.push_back({noun, "…", fmt::format("and {} more", entries.size() - most_of_a_kind)});
        break;
      }
      const Rule* rule = case_grammar().member(section)->member(entry.key);
      rows.push_back({noun, escaped(entry.key), escaped(one_line(entry, rule, private_names, true))});
    }
  }
  return rows.size() > 1 ? html_table(rows) : "";
}

}  // namespace lbm
