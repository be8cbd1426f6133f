#include "driver/run/moved_inputs.hpp"

#include <map>

#include "io/results/summary.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

/// Follows links even to a file that is gone.
fs::path resolved(fs::path path) {
  constexpr int most_links = 40;
  std::error_code unreadable;
  for (int link = 0; link < most_links && fs::is_symlink(path, unreadable); ++link)
    path = path.parent_path() / fs::read_symlink(path);
  path = fs::weakly_canonical(fs::absolute(path), unreadable);
  return path.has_filename() ? path : path.parent_path();
}

fs::path joined_path(const fs::path& folder, const fs::path& inner) {
  return inner.empty() ? folder : folder / inner;
}

/// Calls `visit` with each path of a case that has been read, and the keys that lead to it. Reading makes
/// paths absolute, and no other value begins with a slash.
void for_each_path(Node& node, std::vector<std::string>& keys, const std::function<void(Node&)>& visit) {
  if (node.kind == Node::Kind::scalar && node.text.starts_with('/')) visit(node);
  int number = 0;
  for (Node& child : node.children) {
    keys.push_back(node.kind == Node::Kind::list ? std::to_string(number++) : child.key);
    for_each_path(child, keys, visit);
    keys.pop_back();
  }
}

/// For a path that leads through a folder named like `results`.N, the one beside `results` and the way on.
/// The two may have moved since the path was written.
std::optional<std::pair<fs::path, fs::path>> split_at_aside(const fs::path& path, const fs::path& results) {
  const std::string start = results.filename().string() + ".";
  for (fs::path head = path; head.has_filename(); head = head.parent_path()) {
    const std::string name = head.filename();
    if (name.starts_with(start) && name.find_first_not_of("0123456789", start.size()) == std::string::npos)
      return {{results.parent_path() / name, head == path ? "" : path.lexically_relative(head)}};
  }
  return std::nullopt;
}

}  // namespace

MovedInputs::MovedInputs(Node& document, const ResultsFolder& folder, const Ranks& ranks) {
  std::map<fs::path, std::string> names;
  for (const std::string& name : folder.files()) names[resolved(folder.path() / name)] = name;
  if (!names.empty()) names.emplace(folder.path(), ".");
  std::vector<std::string> keys;
  for_each_path(document, keys, [&](Node& input) {
    const auto found = names.find(resolved(input.text));
    const std::string name = ranks.first_text(found == names.end() ? "" : found->second);
    if (!name.empty()) inputs_.emplace_back(&input, name == "." ? "" : name);
  });
}

void MovedInputs::follow(const fs::path& aside) const {
  for (const auto& [input, inner] : inputs_) {
    input->text = joined_path(aside, inner);
    // A resume knows `initial.from` by its last name, and other files by their content.
    if (input->key == "from") input->meaning = fs::path(input->text).filename();
  }
}

void follow_saved_case(Node& document, const fs::path& case_folder, const fs::path& results) {
  const fs::path folder = resolved(results);
  Mistakes ignored;
  Node saved;
  ignored.attempt([&] { saved = load_document(folder / case_file, ignored); });
  std::vector<std::string> keys;
  for_each_path(saved, keys, [&](const Node& earlier) {
    const auto moved = split_at_aside(earlier.text, folder);
    if (!moved) return;
    Node* input = &document;
    for (const std::string& key : keys) input = input == nullptr ? nullptr : input->child(key);
    if (input == nullptr || input->text.empty()) return;
    const auto& [aside, inner] = *moved;
    const fs::path named = (input->from_command_line ? "." : case_folder) / input->text;
    if (resolved(named) == resolved(folder / inner)) input->text = joined_path(aside, inner);
  });
}

}  // namespace lbm
