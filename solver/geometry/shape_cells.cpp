#include "solver/geometry/shape_cells.hpp"

#include "solver/parallel.hpp"

namespace lbm {

std::vector<Cell> cells_near(const Domain& domain, const Block& block, const Box& box, const Bounds& bounds) {
  const Bounds wide = bounds.grown(domain.cell_size);
  Triple<std::vector<int>> layers;
  for (int axis = 0; axis < 3; ++axis) {
    Cell cell = box.begin;
    for (; cell[axis] < box.end[axis]; ++cell[axis]) {
      const double place = domain.centre(block.to_whole(cell))[axis];
      if (place >= wide.min[axis] && place <= wide.max[axis]) layers[axis].push_back(cell[axis]);
    }
  }
  std::vector<Cell> cells;
  for (const int z : layers[2]) {
    for (const int y : layers[1]) {
      for (const int x : layers[0]) cells.push_back({x, y, z});
    }
  }
  return cells;
}

std::vector<Cell> air_cells_in(const Domain& domain, const Voxels& voxels, const Surface& shape,
                               double reach) {
  const std::vector<Cell> near = cells_near(domain, voxels.block, voxels.block.own, shape.mesh().bounds());
  return parallel_collect<Cell>(std::ssize(near), [&](Index i, std::vector<Cell>& found) {
    const Vec3 centre = domain.centre(voxels.block.to_whole(near[i]));
    if (voxels.is_air(near[i]) &&
        (shape.encloses(centre) || shape.passes_within(reach * domain.cell_size, centre)))
      found.push_back(near[i]);
  });
}

}  // namespace lbm
