#include "io/report/private_names.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>

namespace lbm {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

/// Of a line such as "Ranks 0, 1: the CPU on node7"; empty for any other.
std::string_view host_in(std::string_view line) {
  const std::size_t last_word = line.rfind(' ') + 1;
  const bool is_placement = (line.starts_with("Rank ") || line.starts_with("Ranks ")) &&
                            line.substr(0, last_word).ends_with(" on ");
  return is_placement ? line.substr(last_word) : "";
}

/// Up to the punctuation that ends a phrase, or the next path.
std::size_t end_of_phrase(std::string_view text, std::size_t from) {
  for (std::size_t i = from; i + 1 < text.size(); ++i) {
    const std::string_view pair = text.substr(i, 2);
    if (pair == ": " || pair == ", " || pair == ". " || pair == "; " || pair == " /") return i;
  }
  return text.size();
}

/// Whether a name follows a slash, as opposed to nothing or to the rest of a unit such as m/s.
bool is_name_after_slash(std::string_view rest) {
  const std::string_view word = rest.substr(0, rest.find_first_of(" )\"'}]"));
  return !word.empty() && word != "s" && word != "m2" && word != "m3";
}

}  // namespace

PrivateNames::PrivateNames(const Node& saved_case, const std::string& log) {
  learn_paths(saved_case);
  std::istringstream lines(log);
  for (std::string line; std::getline(lines, line);) learn_line(line);
}

void PrivateNames::learn_paths(const Node& node) {
  learn_path(node.text);
  for (const Node& child : node.children) learn_paths(child);
}

void PrivateNames::learn_path(std::string path) {
  while (path.starts_with('/') && paths_.insert(path).second) path.erase(path.rfind('/'));
}

void PrivateNames::learn_line(std::string_view line) {
  if (const std::string_view host = host_in(line); !host.empty()) hosts_.emplace(host, hosts_.size() + 1);
  const std::size_t start = line.find(" /");
  if (start == nowhere) return;
  const std::string_view lead = line.substr(0, start + 1);
  const std::filesystem::path path = line.substr(start + 1);
  const bool names_results = lead.ends_with(". Results: ");
  if (lead == case_line_start) {
    case_folders_.insert(path.parent_path());
  } else if (names_results && case_folders_.empty() && path.parent_path().filename() == "results") {
    // A log that does not name its case: results/NAME most often lies beside it.
    case_folders_.insert(path.parent_path().parent_path());
  }
  if (names_results || lead == case_line_start || lead.ends_with(" moved to ")) learn_path(path);
}

std::size_t PrivateNames::private_length(std::string_view text) const {
  std::size_t known = 0;
  std::size_t of_case = 0;
  for (std::size_t slash = text.find('/', 1); slash != nowhere && paths_.contains(text.substr(0, slash));
       slash = text.find('/', slash + 1)) {
    if (!is_name_after_slash(text.substr(slash + 1)) &&
        !paths_.contains(text.substr(0, text.find('/', slash + 1))))
      break;
    known = slash;
    if (case_folders_.contains(text.substr(0, slash))) of_case = slash;
  }
  if (of_case > 0) return of_case + 1;
  // A formula may have a space before a slash, but then has no path's first name after it.
  const std::string_view first = text.substr(0, text.find_first_of("/ ()*+,\"", 1));
  if (known == 0 && (first.size() < 2 || !text.substr(first.size()).starts_with('/')))
    return first.size() > 1 && paths_.contains(first) ? 1 : 0;
  const std::string_view phrase = text.substr(0, end_of_phrase(text, known));
  std::size_t last = phrase.rfind('/');
  while (last > known && !is_name_after_slash(phrase.substr(last + 1))) last = phrase.rfind('/', last - 1);
  return last + 1;
}

std::string PrivateNames::removed_from_line(std::string_view line) const {
  if (const auto host = hosts_.find(host_in(line)); host != hosts_.end())
    return fmt::format("{}machine {}", line.substr(0, line.size() - host->first.size()), host->second);
  std::string kept;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool starts_word = i == 0 || std::string_view(" \t\"'`([{=:,#").find(line[i - 1]) != nowhere;
    if (line[i] == '/' && starts_word) i += private_length(line.substr(i));
    kept += line.substr(i, 1);
  }
  return kept;
}

std::string PrivateNames::removed_from(const std::string& text) const {
  std::string kept;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);)
    kept += removed_from_line(line) + (lines.eof() ? "" : "\n");
  return kept;
}

}  // namespace lbm
