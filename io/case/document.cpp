#include "io/case/document.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <set>
#include <sstream>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include "io/files/input_file.hpp"
#include "io/text/encoding.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

constexpr int most_levels = 32;

/// Turns yaml-cpp's graph into a tree.
class TreeBuilder {
 public:
  TreeBuilder(std::function<std::string(int)> source_of_line, Mistakes& mistakes)
      : source_of_line_(std::move(source_of_line)), mistakes_(mistakes) {}

  /// `expansion` is what counts against the limits already.
  Node parse(const std::string& text, Expansion expansion = {}) {
    try {
      add_expansion(text, expansion);
      const YAML::Node document = YAML::Load(text);
      Node root = build(document, document.Mark(), 0);
      root.expansion = expansion;
      return root;
    } catch (const Refusal& refusal) {
      throw InputError(fmt::format("{}: {}", source_of_line_(refusal.line), refusal.message));
    } catch (const YAML::Exception& error) {
      const bool has_no_break_space = text.find("\u00a0") != std::string::npos;
      fail(error.mark,
           fmt::format(
               "this is not valid YAML ({}). Check the brackets, quotes and indentation here "
               "and just above; indent with spaces, put formulas in quotes, and write paths with `/`.{}",
               error.msg == "bad file" ? "nested too deeply" : error.msg,
               has_no_break_space ? " The text has no-break spaces, as from a web page: type them anew."
                                  : ""));
    }
  }

 private:
  std::string source(const YAML::Mark& mark) const { return source_of_line_(std::max(mark.line, 0) + 1); }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& message) const {
    throw InputError(fmt::format("{}: {}", source(mark), message));
  }

  Node build(const YAML::Node& yaml, const YAML::Mark& mark, int level) {
    if (level > most_levels)
      fail(mark, fmt::format("the case is nested too deeply, past {} levels. Check its brackets and aliases.",
                             most_levels));
    Node node{.source = source(mark)};
    if (yaml.IsScalar()) {
      node.kind = Node::Kind::scalar;
      node.text = yaml.Scalar();
      // An unclosed quote swallows the rest of the file, up to its last line break.
      if (yaml.Tag() == "!" && node.text.find(": ") != std::string::npos &&
          std::isspace(static_cast<unsigned char>(node.text.back())) != 0) {
        fail(mark, "a quote opens here and never closes. Add the closing quote.");
      }
    } else if (yaml.IsSequence()) {
      node.kind = Node::Kind::list;
      for (const YAML::Node& item : yaml) {
        node.children.push_back(build(item, item.IsNull() ? mark : item.Mark(), level + 1));
      }
    } else if (yaml.IsMap()) {
      node.kind = Node::Kind::map;
      fill_map(yaml, level, node);
    }
    return node;
  }

  void fill_map(const YAML::Node& yaml, int level, Node& map) {
    std::list<Node> merged;
    std::unordered_map<std::string_view, const Node*> by_key;
    const auto take = [&](Node& child) {
      const Node& taken = map.children.emplace_back(std::move(child));
      by_key[taken.key] = &taken;
    };
    for (const auto& pair : yaml) {
      const YAML::Mark mark = pair.first.Mark();
      if (!pair.first.IsScalar()) fail(mark, "a key must be a plain name, as in `key: value`.");
      Node value = build(pair.second, mark, level + 1);
      value.key = pair.first.Scalar();
      if (value.key == "<<" && value.kind == Node::Kind::list) {
        merged.splice(merged.end(), value.children);
      } else if (value.key == "<<") {
        merged.push_back(std::move(value));
      } else if (const auto earlier = by_key.find(value.key); earlier != by_key.end()) {
        mistakes_.add(fmt::format("{}: {}: this key already stands at {}. Keep one of the two.", source(mark),
                                  value.key, earlier->second->source));
      } else {
        take(value);
      }
    }
    std::set<std::string> dropped;
    for (Node& other : merged) {
      if (other.kind != Node::Kind::map) fail(yaml.Mark(), "`<<` merges maps only, as in `<<: *anchor`.");
      for (Node& inherited : other.children) {
        const auto own = by_key.find(inherited.key);
        if (own == by_key.end()) {
          take(inherited);
        } else if (own->second->kind == Node::Kind::empty && inherited.kind != Node::Kind::empty) {
          dropped.insert(inherited.key);
        }
      }
    }
    map.children.remove_if([&](const Node& child) { return dropped.contains(child.key); });
  }

  std::function<std::string(int)> source_of_line_;
  Mistakes& mistakes_;
};

std::vector<std::string> split_path(const std::string& path) {
  std::vector<std::string> names;
  std::istringstream stream(path + ".");
  for (std::string name; std::getline(stream, name, '.');) names.push_back(name);
  return names;
}

Node parse_text(const std::string& yaml, const std::string& source, const Expansion& before) {
  Mistakes mistakes;
  Node value = TreeBuilder([&](int /*line*/) { return source; }, mistakes).parse(yaml, before);
  mistakes.raise();
  return value;
}

/// Unless `is_exact`, what is empty becomes an empty map.
void emit(const Node& node, YAML::Emitter& out, bool is_exact) {
  if (node.kind == Node::Kind::empty && is_exact) {
    out << YAML::Null;
  } else if (node.kind == Node::Kind::scalar) {
    out << node.text;
  } else if (node.kind == Node::Kind::list) {
    out << YAML::Flow << YAML::BeginSeq;
    for (const Node& item : node.children) emit(item, out, true);
    out << YAML::EndSeq;
  } else {
    if (node.children.empty()) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const Node& member : node.children) {
      out << YAML::Key << member.key << YAML::Value;
      emit(member, out, is_exact);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

const Node* Node::child(std::string_view name) const {
  int number = 0;
  for (const Node& candidate : children) {
    if (kind == Kind::list ? name == std::to_string(number++) : name == candidate.key) return &candidate;
  }
  return nullptr;
}

Node* Node::child(std::string_view name) { return const_cast<Node*>(std::as_const(*this).child(name)); }

Node load_document(const std::filesystem::path& file, Mistakes& mistakes) {
  const std::string text = as_utf8(read_input(file, 1, "Name the YAML file of a case."));
  return TreeBuilder([&](int line) { return fmt::format("{}:{}", file.string(), line); }, mistakes)
      .parse(text + "\n");
}

Node parse_value(const std::string& yaml, const std::string& source) { return parse_text(yaml, source, {}); }

void set_from_command_line(Node& node, bool is_so) {
  node.from_command_line = is_so;
  for (Node& child : node.children) set_from_command_line(child, is_so);
}

void apply_override(Node& root, const std::string& assignment) {
  // Every node of the value holds a copy, so a long one is cut.
  const std::string_view start = first_letters(assignment, 500);
  const std::string source = fmt::format("--set {}{}", start, start == assignment ? "" : "...");
  const auto fail = [&](const std::string& message) {
    throw InputError(fmt::format("{}: {}", source, message));
  };
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> names = split_path(assignment.substr(0, equals));
  if (equals == std::string::npos || equals + 1 == assignment.size() ||
      std::count(names.begin(), names.end(), "") > 0) {
    fail("write it as KEY.PATH=VALUE, as in time.end=10. The value `null` removes a key.");
  }
  if (names.size() > most_levels)
    fail(fmt::format("its key is nested past {} levels. Shorten it.", most_levels));
  Node value = parse_text(assignment.substr(equals + 1), source, root.expansion);
  root.expansion = value.expansion;
  set_from_command_line(value, true);
  const bool removes = value.kind == Node::Kind::empty;

  Node* parent = nullptr;
  Node* node = &root;
  for (const std::string& name : names) {
    parent = node;
    node = parent->child(name);
    if (node != nullptr) continue;
    if (parent->kind == Node::Kind::list) {
      fail(fmt::format("the list has no item {}: its {} items count from 0.", name, parent->children.size()));
    }
    if (removes) return;
    // A word such as `none` gives way to the map that it stands in for.
    parent->kind = Node::Kind::map;
    node = &parent->children.emplace_back(Node{.key = name, .source = source});
  }
  if (removes) {
    parent->children.remove_if([&](const Node& child) { return &child == node; });
  } else {
    value.key = node->key;
    *node = std::move(value);
  }
}

Node* node_at(Node& root, const std::string& path) {
  Node* node = &root;
  for (const std::string& name : split_path(path)) node = node == nullptr ? node : node->child(name);
  return node;
}

std::string source_of(const Node& root, const std::string& path) {
  const Node* node = &root;
  for (const std::string& name : split_path(path)) {
    if (node->child(name) == nullptr) break;
    node = node->child(name);
  }
  return node->source;
}

std::string to_line(const Node& node) {
  YAML::Emitter out;
  out.SetMapFormat(YAML::Flow);
  out.SetNullFormat(YAML::LowerNull);
  emit(node, out, true);
  return out.c_str();
}

std::string to_yaml(const Node& root) {
  YAML::Emitter out;
  emit(root, out, false);
  return std::string(out.c_str()) + "\n";
}

}  // namespace lbm
