#include "io/case/document.hpp"

#include <algorithm>
#include <fstream>
#include <functional>
#include <optional>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include "io/encoding.hpp"
#include "io/input_file.hpp"
#include "kernels/errors.hpp"

namespace lbm {
namespace {

/// YAML::LoadAll would do, but after a stray comma it finds empty documents until the memory is full.
class DocumentFinder final : public YAML::EventHandler {
 public:
  std::optional<YAML::Mark> second_document(const std::string& text) {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    return parser.HandleNextDocument(*this) && parser.HandleNextDocument(*this) ? std::optional(start_)
                                                                                : std::nullopt;
  }

 private:
  using Mark = const YAML::Mark&;
  using Tag = const std::string&;

  void OnDocumentStart(Mark mark) override { start_ = mark; }
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Tag, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(Mark, Tag, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Tag, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

  YAML::Mark start_;
};

/// Turns yaml-cpp's graph into a tree. The limits stop aliases that refer to themselves or multiply.
class TreeBuilder {
 public:
  TreeBuilder(std::function<std::string(int)> source_of_line, Mistakes& mistakes)
      : source_of_line_(std::move(source_of_line)), mistakes_(mistakes) {}

  Node parse(const std::string& text) {
    try {
      if (const std::optional<YAML::Mark> second = DocumentFinder().second_document(text)) {
        fail(*second, "a second YAML document starts here. Remove the `---` line or the stray comma.");
      }
      const YAML::Node document = YAML::Load(text);
      return build(document, document.Mark(), 0);
    } catch (const YAML::Exception& error) {
      fail(
          error.mark,
          fmt::format("this is not valid YAML ({}). Check the brackets, quotes and indentation here "
                      "and just above; indent with spaces, put formulas in quotes, and write paths with `/`.",
                      error.msg == "bad file" ? "nested too deeply" : error.msg));
    }
  }

 private:
  static constexpr int most_levels = 32;
  static constexpr int most_nodes = 1'000'000;

  std::string source(const YAML::Mark& mark) const { return source_of_line_(std::max(mark.line, 0) + 1); }

  [[noreturn]] void fail(const YAML::Mark& mark, const std::string& message) const {
    throw InputError(fmt::format("{}: {}", source(mark), message));
  }

  Node build(const YAML::Node& yaml, const YAML::Mark& mark, int level) {
    if (level > most_levels || ++nodes_ > most_nodes) {
      fail(mark, "the case is nested too deeply or too large. Check for an alias that refers to itself.");
    }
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
    for (const auto& pair : yaml) {
      const YAML::Mark mark = pair.first.Mark();
      if (!pair.first.IsScalar()) fail(mark, "a key must be a plain name, as in `key: value`.");
      Node value = build(pair.second, mark, level + 1);
      value.key = pair.first.Scalar();
      if (value.key == "<<") {
        merged.splice(merged.end(),
                      value.kind == Node::Kind::list ? std::move(value.children) : std::list{value});
      } else if (const Node* earlier = map.child(value.key)) {
        mistakes_.add(fmt::format("{}: {}: this key already stands at {}. Keep one of the two.", source(mark),
                                  value.key, earlier->source));
      } else {
        map.children.push_back(std::move(value));
      }
    }
    std::set<std::string> dropped;
    for (const Node& other : merged) {
      if (other.kind != Node::Kind::map) fail(yaml.Mark(), "`<<` merges maps only, as in `<<: *anchor`.");
      for (const Node& inherited : other.children) {
        const Node* own = map.child(inherited.key);
        if (own == nullptr) {
          map.children.push_back(inherited);
        } else if (own->kind == Node::Kind::empty && inherited.kind != Node::Kind::empty) {
          dropped.insert(own->key);
        }
      }
    }
    map.children.remove_if([&](const Node& child) { return dropped.contains(child.key); });
  }

  std::function<std::string(int)> source_of_line_;
  Mistakes& mistakes_;
  int nodes_ = 0;
};

std::vector<std::string> split_path(const std::string& path) {
  std::vector<std::string> names;
  std::istringstream stream(path + ".");
  for (std::string name; std::getline(stream, name, '.');) names.push_back(name);
  return names;
}

void mark_as_override(Node& node) {
  node.from_command_line = true;
  for (Node& child : node.children) mark_as_override(child);
}

void emit(const Node& node, YAML::Emitter& out) {
  if (node.kind == Node::Kind::scalar) {
    out << node.text;
  } else if (node.kind == Node::Kind::list) {
    out << YAML::Flow << YAML::BeginSeq;
    for (const Node& item : node.children) emit(item, out);
    out << YAML::EndSeq;
  } else {
    if (node.children.empty()) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const Node& member : node.children) {
      out << YAML::Key << member.key << YAML::Value;
      emit(member, out);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

const Node* Node::child(std::string_view name) const {
  int number = 0;
  for (const Node& candidate : children) {
    if (name == (kind == Kind::list ? std::to_string(number++) : candidate.key)) return &candidate;
  }
  return nullptr;
}

Node* Node::child(std::string_view name) { return const_cast<Node*>(std::as_const(*this).child(name)); }

Node load_document(const std::filesystem::path& file, Mistakes& mistakes) {
  const std::string text = as_utf8(read_input(file, 1, "Name the YAML file of a case."));
  return TreeBuilder([&](int line) { return fmt::format("{}:{}", file.string(), line); }, mistakes)
      .parse(text + "\n");
}

Node parse_value(const std::string& yaml, const std::string& source) {
  Mistakes mistakes;
  Node value = TreeBuilder([&](int /*line*/) { return source; }, mistakes).parse(yaml);
  mistakes.raise();
  return value;
}

void apply_override(Node& root, const std::string& assignment) {
  const std::string source = "--set " + assignment;
  const auto fail = [&](const std::string& message) {
    throw InputError(fmt::format("{}: {}", source, message));
  };
  const std::size_t equals = assignment.find('=');
  const std::vector<std::string> names = split_path(assignment.substr(0, equals));
  if (equals == std::string::npos || equals + 1 == assignment.size() ||
      std::count(names.begin(), names.end(), "") > 0) {
    fail("write it as KEY.PATH=VALUE, as in time.end=10. The value `null` removes a key.");
  }
  Node value = parse_value(assignment.substr(equals + 1), source);
  mark_as_override(value);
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

std::string source_of(const Node& root, const std::string& path) {
  const Node* node = &root;
  for (const std::string& name : split_path(path)) {
    if (node->child(name) == nullptr) break;
    node = node->child(name);
  }
  return node->source;
}

std::string to_yaml(const Node& root) {
  YAML::Emitter out;
  emit(root, out);
  return std::string(out.c_str()) + "\n";
}

}  // namespace lbm
