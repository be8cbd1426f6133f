#pragma once

#include <filesystem>

#include "io/hdf5/cell_tables.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Some of the points of a stored flow, in SI units. Its velocities, and the places that it takes, are on the
/// map.
struct StoredFlow {
  /// Of the whole flow, with a cell round each point.
  Domain domain;
  /// If only so much of that was stored.
  std::optional<Bounds> part;
  /// Of the coarsest level; and the air cells that are listed, in order, each with the place of its first in
  /// the arrays.
  Box held;
  std::vector<ListedRun> listed;
  /// For the points of the box, x fastest, and then for the listed ones. The pressure is empty if it was not
  /// stored.
  std::vector<float> velocity, pressure;
  std::vector<std::uint8_t> solid;
  /// The run's ambient pressure, from which `pressure` counts. If the file does not tell it, that counts from
  /// zero.
  std::optional<double> ambient_pressure;
  /// Those of the wanted ones that were stored, by name.
  std::map<std::string, std::vector<float>> scalars;

  /// Takes the points that `at` needs within a region.
  void hold(const Bounds& on_map);
  /// The same for listed cells, after any box. Returns those that it takes, as they stand in the file. Once
  /// their values are in the arrays, `sort_listed` must follow.
  std::vector<ListedRun> hold(const Bounds& on_map, const std::vector<ListedRun>& stored);
  void sort_listed();
  Index count() const { return std::ssize(solid); }
  /// Of an image whose pressures include this one.
  void count_pressure_from(double ambient);
  /// Interpolates between the points in the air, on the level that has the place. Beyond the outermost
  /// points, their values hold on. With no air round the point it gives what the solids hold, or nothing if
  /// none are stored.
  std::optional<double> at(const Vec3& point, const std::vector<float>& values, int component = 0) const;

 private:
  /// The nearest point of what was stored.
  Vec3 within_part(const Vec3& point) const {
    return part ? part->grown(-1e-6 * domain.cell_size).nearest_to(point) : point;
  }
  Box cells_round(const Bounds& on_map, int level) const;
  /// The place in the arrays of a cell that is held.
  std::optional<Index> find(int level, const Cell& cell) const;
};

/// What a rank needs of a stored flow.
struct Wanted {
  Bounds region;
  std::vector<std::string> scalars;
};

/// Each reads what is wanted, and gives nothing if the file has no velocity. They throw an InputError
/// for one that is damaged. The last is collective.
std::optional<StoredFlow> read_hdf_flow(const std::filesystem::path& file, const Wanted& wanted);
std::optional<StoredFlow> read_vtk_flow(const std::filesystem::path& file, const Wanted& wanted);
std::optional<StoredFlow> read_vtu_flow(const std::filesystem::path& file, const Wanted& wanted);
StoredFlow read_checkpoint_flow(const std::filesystem::path& file, const Wanted& wanted, const Ranks& ranks);

/// VTK takes what there is of a file's last array, and reports nothing. This throws an InputError.
void check_is_whole(const std::filesystem::path& file);

}  // namespace lbm
