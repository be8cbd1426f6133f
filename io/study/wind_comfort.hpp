// Pedestrians' comfort and safety, from the runs for all directions and how often the wind blows so.
#pragma once

#include "io/results/vtk_files.hpp"
#include "io/study/study_results.hpp"

namespace lbm {

/// A place is of the first class whose speed is passed for at most its share of the time. The last takes the
/// rest.
struct WindClass {
  const char* name;
  double speed, share;
};

struct WindCriteria {
  const char* name;
  std::vector<WindClass> comfort, safety;

  /// Those that its classes name, rising.
  std::vector<double> speeds() const;
};

const WindCriteria& criteria_of(ComfortStandard standard);

/// The points of the plane that lie in the domain for every direction.
struct ComfortMap {
  /// Of the other variations' values; and its file.
  std::string label, file;
  VtkImage image;
  std::vector<double> heights;
  /// For each of the criteria's speeds and each point, the share of the time above it; NaN where there is no
  /// air.
  std::vector<std::vector<double>> exceedances;
  /// Negative there.
  std::vector<int> comfort, safety;

  bool is_empty() const { return std::ranges::max(comfort) < 0; }
};

inline constexpr const char* empty_map_message =
    "No point of the plane has a mean speed in all directions. Put `domain.origin` in the middle of the site "
    "and the "
    "plane above its terrain, and let each run go on past `time.average_from`.";

/// One for each combination of the other variations, on the finest grid, if all of its directions have
/// finished.
std::vector<ComfortMap> map_comfort(const StudyResults& results);
/// The names of all that there can be.
std::vector<std::string> comfort_files(const StudyPlan& plan);

void write_comfort_map(const std::filesystem::path& file, const ComfortMap& map,
                       const WindCriteria& criteria);

}  // namespace lbm
