#pragma once

#include <functional>
#include <vector>

#include "solver/stepping/simulation.hpp"

namespace lbm {

/// Reads fields into the host's arrays, in SI units: at some of a rank's cells, or at points between them, on
/// any levels. Reading is collective.
class FieldReader {
 public:
  /// Of some cells of a grid with one level.
  FieldReader(Simulation& simulation, const Selection& cells);
  /// Of own cells of each level's whole grid, one after another.
  FieldReader(Simulation& simulation, std::vector<CellSet> cells);
  /// Of a box of points, x fastest. `points` is their lattice on the coarsest level. Those that lie in
  /// another rank's cells are left as they are.
  FieldReader(Simulation& simulation, const Resampling& points, const Box& box);

  Simulation& simulation() const { return simulation_; }
  Index count() const { return count_; }

  /// In the flow's precision.
  void read_field(FieldKind kind, void* numbers) const;
  /// The cells outside the air get the mean over all air, which keeps colour scales to the air's range; but
  /// those in a part that conducts get its temperature.
  void read_scalar(int scalar, bool of_means, float* numbers) const;
  /// Direction by direction, in the flow's precision and in lattice units. Not of points.
  void read_populations(void* numbers) const;
  /// A byte for each: whether it is not in this rank's air.
  void mark_solids(std::uint8_t* marks) const;

  /// Calls `visit(number, point, is_air)` for each that is this rank's, from any thread.
  void for_places(const std::function<void(Index, const Vec3&, bool)>& visit) const;

 private:
  struct Part {
    CellSet cells;
    Resampling resampling;
  };
  using Read = std::function<void(const Level&, const Resampling&, const Selection&, Index first, char* to)>;

  /// `read` fills values of so many bytes; `first` counts the cells before its own.
  void read_parts(Index value_bytes, void* values, const Read& read) const;

  Simulation& simulation_;
  Selection selection_;
  /// One for each level, unless there is a selection.
  std::vector<Part> parts_;
  Box points_;
  Index count_ = 0;
};

}  // namespace lbm
