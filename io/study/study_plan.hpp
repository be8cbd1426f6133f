#pragma once

#include "io/case/case.hpp"
#include "io/case/study.hpp"
#include "io/study/wind_rose.hpp"

namespace lbm {

struct StudyRun {
  /// Of its folder, within the study's.
  std::string name;
  /// Which value each of the study's variations has; and its grid, with 0 the case's own.
  std::vector<int> choices;
  int grid = 0;
  /// What makes its case of the study's, as for `--set`.
  std::vector<std::string> overrides;
  /// Why its case cannot be read; empty if it can. What follows is of that case.
  std::string mistake;

  /// As a run saves it.
  std::string case_text;
  bool wants_cpu = false;
  /// See Outputs::depth.
  double depth = 1;
  /// With wind comfort: in degrees, and what the rose's station would measure of its wind.
  double bearing = 0, station_speed = 0;
};

/// A study's runs: all combinations of its variations, with the last changing fastest, each on all its grids.
class StudyPlan {
 public:
  /// Throws an InputError for a mistake in the study itself.
  StudyPlan(std::filesystem::path case_path, std::vector<std::string> overrides);

  const std::string& name() const { return file_.name; }
  const Node& document() const { return file_.document; }
  /// If the study has left the wind's directions to its rose, they are its last variation.
  const Study& study() const { return file_.study; }
  const WindRose& rose() const { return rose_.value(); }

  int run_count() const;
  /// It reads the run's case, with its geometry. Throws an InputError if that cannot give what the study asks
  /// of it.
  StudyRun run(int number) const;
  std::vector<StudyRun> runs() const;

  /// Its values, as in `speed = 30, wind_from = 90 deg`, but for one variation's.
  std::string label_of(const StudyRun& run, int left_out = -1) const;
  /// The end of a variation's key that tells it from the others.
  std::string short_key(int variation) const;
  /// The number of the variation of `domain.wind_from`; negative if there is none.
  int wind_variation() const;

 private:
  void read_rose();
  void check_variations();
  std::string folder_name(const StudyRun& run) const;
  Case read_varied_case(StudyRun& run) const;
  void complete(StudyRun& run, Case definition) const;

  std::filesystem::path case_path_;
  std::vector<std::string> overrides_;
  StudyFile file_;
  std::optional<WindRose> rose_;
};

}  // namespace lbm
