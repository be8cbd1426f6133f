#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case/document.hpp"
#include "io/case/rule.hpp"
#include "io/report/figures.hpp"

namespace lbm {
namespace {

/// Without the keys that have their defaults. The rule is null for a key that this release does not know.
std::string one_line(const Node& node, const Rule* rule, bool is_outermost = false) {
  if (node.kind == Node::Kind::scalar) return node.text;
  std::vector<std::string> items;
  for (const Node& child : node.children) {
    const Rule* own = rule == nullptr || node.kind == Node::Kind::list ? nullptr : rule->member(child.key);
    const std::string text = one_line(child, own);
    if (own != nullptr && text == own->fallback) continue;
    items.push_back(node.kind == Node::Kind::list ? text : fmt::format("{}: {}", child.key, text));
  }
  const std::string inside = fmt::format("{}", fmt::join(items, ", "));
  return is_outermost ? inside : node.kind == Node::Kind::list ? "[" + inside + "]" : "{" + inside + "}";
}

}  // namespace

std::string case_table(const std::filesystem::path& file) {
  Mistakes mistakes;
  Node root;
  // Its user may have edited it since, or removed it.
  mistakes.attempt([&] { root = load_document(file, mistakes); });
  std::vector<std::vector<std::string>> rows{{}};
  if (const Node* domain = root.child("domain"); domain != nullptr && domain->child("wind_from") != nullptr)
    rows.push_back({"Wind", "from", escaped(domain->child("wind_from")->text)});
  for (const auto& [section, noun] :
       {std::pair{"geometry", "Part"}, {"boundaries", "Boundary"}, {"zones", "Zone"}}) {
    if (root.child(section) == nullptr) continue;
    for (const Node& entry : root.child(section)->children)
      rows.push_back({noun, escaped(entry.key),
                      escaped(one_line(entry, case_grammar().member(section)->member(entry.key), true))});
  }
  return rows.size() > 1 ? html_table(rows) : "";
}

}  // namespace lbm
