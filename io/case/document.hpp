// A case file as a plain tree, free of YAML's traps: anchors and merges are expanded, and no key is doubled.
#pragma once

#include <filesystem>
#include <list>
#include <string>
#include <string_view>

#include "io/case/expansion.hpp"
#include "io/case/mistakes.hpp"

namespace lbm {

struct Node {
  enum class Kind : std::uint8_t { empty, scalar, list, map };

  Kind kind = Kind::empty;
  /// Its name in the map that holds it.
  std::string key;
  std::string text;
  /// A list, so that adding a default leaves references to its siblings valid.
  std::list<Node> children;
  /// "case.yaml:12", or the --set option that it came from.
  std::string source;
  bool from_command_line = false;
  /// Set as the case is read: whether it was filled in, and what its text stands for, if that is known
  /// better.
  bool is_default = false;
  std::string meaning;
  /// Of a root: all that its text and its overrides have brought in.
  Expansion expansion;

  /// By key, or in a list by number. Null if there is none.
  const Node* child(std::string_view name) const;
  Node* child(std::string_view name);
};

/// Throws an InputError, with file and line, unless it is YAML. Of a doubled key it keeps the first, and
/// notes the mistake.
Node load_document(const std::filesystem::path& file, Mistakes& mistakes);

/// Every node gets `source`.
Node parse_value(const std::string& yaml, const std::string& source);

/// Applies "KEY.PATH=VALUE": the value replaces the old one whole, `null` removes it, and missing maps are
/// created.
void apply_override(Node& root, const std::string& assignment);

/// With all below it.
void set_from_command_line(Node& node, bool is_so);

/// At a dotted path; null if there is none.
Node* node_at(Node& root, const std::string& path);

/// The source of the node at a dotted path, or of the deepest one on the way to it.
std::string source_of(const Node& root, const std::string& path);

std::string to_yaml(const Node& root);
/// As `--set` takes it.
std::string to_line(const Node& node);

}  // namespace lbm
