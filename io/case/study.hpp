// What the `study` of a case asks for.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "io/case/document.hpp"

namespace lbm {

inline constexpr int most_study_runs = 1000;
inline constexpr const char* wind_direction_key = "domain.wind_from";

struct Variation {
  /// A dotted path, and its values as people read them and as YAML.
  std::string key;
  std::vector<std::string> values, yaml;
  /// Files that it names then count from the working folder, and not from the case's.
  bool is_from_command_line = false;
};

enum class ComfortStandard : std::uint8_t { lawson, nen8100 };

struct WindComfort {
  std::filesystem::path rose;
  std::string plane;
  ComfortStandard standard;
  /// Of the rose's speeds.
  double height;
  /// Round its station, if that differs from the land upwind of the site.
  std::optional<double> roughness_length;
};

struct Study {
  std::vector<Variation> variations;
  int grids = 1;
  std::optional<WindComfort> wind_comfort;
};

/// That of a case file, whose other sections need not be whole until the study has varied them; and the
/// case's name. Throws an InputError that lists all mistakes.
struct StudyFile {
  Study study;
  std::string name;
  Node document;
};
StudyFile read_study_file(const std::filesystem::path& file, const std::vector<std::string>& overrides);

}  // namespace lbm
