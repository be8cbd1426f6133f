#pragma once

#include <map>
#include <set>
#include <string>

#include "io/case/document.hpp"

namespace lbm {

/// Starts the line of the log that names the case file.
inline constexpr std::string_view case_line_start = "Case: ";

/// Takes out of a run's texts what tells of its user's machine, for a page that goes to others.
class PrivateNames {
 public:
  /// Learns from a run's own records, as its folder may have moved since.
  PrivateNames(const Node& saved_case, const std::string& log);

  /// A path within the case's folder counts from there, and of any other only the last name is left. Hosts
  /// get numbers.
  std::string removed_from(const std::string& text) const;

 private:
  void learn_paths(const Node& node);
  void learn_path(std::string path);
  void learn_line(std::string_view line);
  /// How much of the text, which begins with a slash, is folders that must go.
  std::size_t private_length(std::string_view text) const;
  std::string removed_from_line(std::string_view line) const;

  /// With all folders above them. They tell where a path with spaces ends.
  std::set<std::string, std::less<>> paths_;
  std::set<std::string, std::less<>> case_folders_;
  std::map<std::string, std::size_t, std::less<>> hosts_;
};

}  // namespace lbm
