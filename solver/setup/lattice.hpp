#pragma once

#include <algorithm>
#include <cmath>

#include "kernels/grid/box.hpp"
#include "kernels/grid/grid.hpp"
#include "solver/base/vec3.hpp"

namespace lbm {

/// Where the cells of one grid lie, in metres. Lattice coordinates are those in which cell (i, j, k) has its
/// centre at (i, j, k).
struct Lattice {
  Vec3 min{};
  double cell_size = 1;
  Triple<int> cells{};

  /// How often the coarsest cell has been halved.
  int level = 0;
  /// The extent of a cell along each axis, in cell sizes. Across a flat case it is the domain's on every
  /// level.
  Triple<int> spans{1, 1, 1};

  Vec3 size() const {
    return cell_size * to_vec3({cells[0] * spans[0], cells[1] * spans[1], cells[2] * spans[2]});
  }
  Bounds bounds() const { return {min, min + size()}; }
  Bounds bounds(const Box& box) const {
    const Vec3 half = 0.5 * to_vec3(spans);
    return {to_world(to_vec3(box.begin) - half), to_world(to_vec3(box.end - Cell{1, 1, 1}) + half)};
  }
  /// One of the six, as a sheet.
  Bounds face(int number) const {
    Bounds plane = bounds();
    const int axis = face_axis(number);
    plane.min[axis] = plane.max[axis] = face_sign(number) > 0 ? plane.max[axis] : plane.min[axis];
    return plane;
  }
  /// How many cubes a cell stands for.
  double thickness() const { return static_cast<double>(spans[0]) * spans[1] * spans[2]; }
  /// Of a cell's side and of a cell; and those over the coarsest level's.
  double area() const { return cell_size * cell_size * thickness(); }
  double volume() const { return area() * cell_size; }
  double area_share() const { return std::ldexp(thickness(), -2 * level); }
  double volume_share() const { return std::ldexp(thickness(), -3 * level); }

  Vec3 to_lattice(const Vec3& point) const { return (1 / cell_size) * (point - min) - 0.5 * to_vec3(spans); }
  Vec3 to_world(const Vec3& place) const { return min + cell_size * (place + 0.5 * to_vec3(spans)); }
  /// A slight shift, off the lines on which a shape's faces and edges tend to lie.
  Vec3 nudge() const { return cell_size * Vec3{1.1e-5, 1.7e-5, 2.3e-5}; }
  /// Moves a point across a flat case, into the plane of the cells' centres.
  Vec3 in_plane(Vec3 point) const {
    for (int axis = 0; axis < 3; ++axis) point[axis] = spans[axis] > 1 ? centre({})[axis] : point[axis];
    return point;
  }
  Vec3 centre(const Cell& cell) const { return to_world(to_vec3(cell)); }

  Cell nearest_cell(const Vec3& point) const {
    const Vec3 place = to_lattice(point);
    Cell cell;
    for (int axis = 0; axis < 3; ++axis)
      cell[axis] = static_cast<int>(std::clamp(std::round(place[axis]), 0.0, cells[axis] - 1.0));
    return cell;
  }
  /// From the cell that is nearest to one corner to that of the other, both included.
  Box nearest_cells(const Bounds& region) const {
    return {nearest_cell(region.min), nearest_cell(region.max) + Cell{1, 1, 1}};
  }
};

}  // namespace lbm
