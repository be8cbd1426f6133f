#pragma once

#include "solver/geometry/voxels.hpp"

namespace lbm {

/// The true geometry of an air cell. Streaming moves whole cells, but a cell at a wall stands for more or
/// less air than its own, and its links into the wall carry none.
struct Aperture {
  /// The links that end in a resting wall.
  Directions shut = 0;
  /// In cells.
  double volume = 1;

  /// Its product with the cell's velocity is the flow along `way`, through a section of one cell. It is `way`
  /// in the open air, and 5/6 of that along a flat wall.
  Vec3 carriage(const Vec3& way) const;
  /// Away from its walls, at any length.
  Vec3 facing() const;
};

Aperture aperture_of(const Voxels& voxels, const Cell& cell);

/// A cell's momentum times this weight is its share of the flow through a sheet, in sides of its cells. It
/// counts half of each open link that crosses the sheet.
Vec3 weight_in_section(const Voxels& voxels, const Cell& cell, const Surface& sheet, const Vec3& forward);

}  // namespace lbm
