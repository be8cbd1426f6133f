// A case file, read and checked.
#pragma once

#include <variant>

#include "io/case/document.hpp"
#include "io/text/text_table.hpp"
#include "solver/setup/setup.hpp"
#include "solver/setup/snapshot_request.hpp"

namespace lbm {

/// The version of the case format that this program reads and writes.
inline constexpr int case_format_version = 1;

inline constexpr int most_cells_per_side = 1 << 28;
inline constexpr Index most_probe_points = 1'000'000;

/// Of time or of steps; neither means the output's own default.
struct Interval {
  std::optional<double> time;
  std::optional<Index> steps;
};

/// The scales that turn a part's loads into coefficients.
struct Coefficients {
  double speed;
  double area;
  std::optional<double> length;

  double dynamic_pressure(const Fluid& fluid) const { return 0.5 * fluid.density * speed * speed; }
};

struct PartReport {
  Vec3 moment_centre{};
  std::optional<Coefficients> coefficients;
};

struct Probe {
  std::string name;
  std::vector<Vec3> points;
  /// In place of points.
  std::optional<Mesh> shape;
  /// If that is a sheet or a cylinder.
  std::optional<Section> section;
  /// A line or a set of points has a file of its own. The others are columns of the history.
  bool has_file = false;
  /// The other columns of the file that the points came from.
  TextTable copied;
};

struct Plane {
  std::string name;
  int axis;
  /// On the map; or above the ground, which is the top of these parts, and z_min where there is none.
  double position;
  Interval every;
  std::optional<std::vector<int>> ground;
  /// The spacing of its points, if the case sets that.
  std::optional<double> cell_size;
};

struct StopWhen {
  std::string column;
  double tolerance;
};

struct Threshold {
  std::string column;
  double value;
  bool is_upper;

  bool is_passed_by(double reading) const { return is_upper ? reading > value : reading < value; }
};

struct Thermostat {
  Threshold on, off;
};

struct PiControl {
  double target;
  /// The output for each unit by which the sensor is above the target.
  double gain;
  double integral_time;
};

struct Controller {
  std::string name;
  /// A column of the history.
  std::string sensor;
  std::variant<Thermostat, PiControl> law;
};

enum class SnapshotFormat : std::uint8_t { hdf5, vtk };

struct SnapshotOutput {
  Interval every;
  SnapshotFormat format;
  SnapshotRequest request;
  bool compress;
};

struct CheckpointOutput {
  Interval every;
  /// In real time.
  std::optional<double> every_seconds;
  bool at_end = false;
  int keep = 2;
};

struct Outputs {
  /// One for each part of the setup.
  std::vector<PartReport> parts;
  std::vector<Probe> probes;
  /// Formulas in the history's other columns, by name.
  std::map<std::string, std::string> columns;
  std::optional<Interval> history;
  std::optional<SnapshotOutput> snapshots;
  std::vector<Plane> planes;
  std::optional<Interval> surfaces;
  CheckpointOutput checkpoints;
  std::optional<StopWhen> stop_when;
  /// The run finishes at the first of these.
  std::vector<Threshold> thresholds;
  std::vector<Controller> controllers;
  std::optional<Comfort> comfort;
  /// How many times as thick `domain.coarsening` has made a flat case. `columns` read the history as if it
  /// had not.
  double depth = 1;
};

/// Where the initial state comes from, as far as the case does not give it.
struct EarlierRun {
  std::filesystem::path path;
  bool gives_velocity, gives_pressure;
};

enum class DeviceChoice : std::uint8_t { automatic, gpu, cpu };

struct Case {
  std::string name;
  Setup setup;
  std::optional<EarlierRun> earlier_run;
  Outputs outputs;
  DeviceChoice device = DeviceChoice::automatic;
  /// On what reading it changed.
  Diagnostics diagnostics;
  /// With every default filled in, and absolute paths.
  Node document;
};

/// `overrides` are "KEY.PATH=VALUE". Throws an InputError that lists all mistakes.
Case read_case(const std::filesystem::path& file, const std::vector<std::string>& overrides = {});

}  // namespace lbm
