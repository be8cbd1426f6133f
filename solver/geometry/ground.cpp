#include "solver/geometry/ground.hpp"

namespace lbm {
namespace {

/// A surface with air on top.
struct Floor {
  Index column;
  /// In cells over z_min.
  double height;
  /// The part, if it is a sheet; else negative.
  Index sheet;
};

/// Collective.
std::vector<Floor> floors_in(const Voxels& voxels, const Box& columns) {
  const Block& block = voxels.block;
  Box wanted = columns;
  wanted.end[2] = block.whole.cells[2];
  const Box own = wanted.overlap(block.own_in_whole());
  std::vector<Floor> floors;
  for (Index i = 0; i < own.count(); ++i) {
    const Cell place = own.cell(i);
    const Cell cell = place - block.origin;
    if (!voxels.is_air(cell)) continue;
    const Index column = columns.number({place[0], place[1], 0});
    if (place[2] == 0 && voxels.is_open(cell, along(2, -1))) floors.push_back({column, 0, -1});
    for (const Cut& cut : voxels.cuts.at(block.grid.offset(cell))) {
      if (cut.direction != along(2, -1)) continue;
      const bool is_sheet = cut.triangle >= 0 && voxels.surfaces()[cut.part].is_sheet(cut.triangle);
      floors.push_back({column, place[2] + 0.5 - cut.fraction, is_sheet ? cut.part : -1});
    }
  }
  return block.ranks.gather<Floor>(floors);
}

}  // namespace

Ground::Ground(const Voxels& voxels, const Bounds& extent)
    : lattice_(voxels.block.lattice), columns_{{}, {1, 1, 1}} {
  for (int axis = 0; axis < 2 && extent.min[axis] <= extent.max[axis]; ++axis) {
    columns_.begin[axis] = static_cast<int>(extent.min[axis]);
    columns_.end[axis] = static_cast<int>(extent.max[axis]) + 1;
  }
  heights_.assign(columns_.count(), Bounds::far);
  const std::vector<Floor> floors = floors_in(voxels, columns_);
  for (const Floor& floor : floors) heights_[floor.column] = std::min(heights_[floor.column], floor.height);

  std::map<Index, std::set<Index>> covered;
  for (const Floor& floor : floors) {
    if (floor.sheet >= 0 && floor.height > heights_[floor.column]) covered[floor.sheet].insert(floor.column);
  }
  for (const auto& [part, columns] : covered) {
    if (std::ssize(columns) == columns_.count()) undercut_part_ = static_cast<int>(part);
  }
}

Vec3 Ground::levelled(Vec3 point) const {
  const Vec3 place = Bounds{to_vec3(columns_.begin), to_vec3(columns_.end - Cell{1, 1, 1})}.nearest_to(
      lattice_.to_lattice(point));
  const Cell first{static_cast<int>(place[0]), static_cast<int>(place[1]), 0};
  double height = 0;
  double total = 0;
  for (const Cell& corner : {Cell{0, 0, 0}, Cell{1, 0, 0}, Cell{0, 1, 0}, Cell{1, 1, 0}}) {
    const Cell column = first + corner;
    if (!columns_.holds(column) || !std::isfinite(heights_[columns_.number(column)])) continue;
    const double weight = (1 - std::abs(place[0] - column[0])) * (1 - std::abs(place[1] - column[1]));
    height += weight * heights_[columns_.number(column)];
    total += weight;
  }
  if (total > 0) point[2] -= height / total * lattice_.cell_size;
  return point;
}

}  // namespace lbm
