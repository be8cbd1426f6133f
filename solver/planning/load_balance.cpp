#include "solver/planning/load_balance.hpp"

#include <algorithm>
#include <numeric>

#include "solver/grid/face_cells.hpp"
#include "solver/planning/level_placement.hpp"

namespace lbm {
namespace {

/// Cells along x in the whole coarsest grid, and the work of each.
struct Load {
  Cell first;
  int count;
  Index work;
};

/// For cells of any level, which each take `work` in a step of their own.
void add_load(std::vector<Load>& loads, int level, const Cell& first, int count, Index work) {
  if (level == 0) return loads.push_back({first, count, work});
  for (Cell cell = first; cell[0] < first[0] + count;) {
    const Cell ancestor = ancestor_of(cell, level);
    const int end = std::min(first[0] + count, (ancestor[0] + 1) << level);
    if (loads.empty() || loads.back().first != ancestor || loads.back().count != 1)
      loads.push_back({ancestor, 1, 0});
    loads.back().work += (end - std::exchange(cell[0], end)) * work << level;
  }
}

std::vector<Load> own_loads(const VoxelLevels& levels) {
  std::vector<Load> loads;
  for (const Voxels& voxels : levels) {
    const Block& block = voxels.block;
    const auto add_air = [&](const Box& box, Index work) {
      voxels.active.for_runs_in(box, [&](const Cell& first, int count) {
        add_load(loads, voxels.level(), block.origin + first, count, work);
      });
    };
    add_air(block.own, 1);
    for (int face = 0; face < face_count; ++face) {
      if (block.whole.sides[face] == Side::closed) add_air(cells_at_face(block, face), wall_cost);
    }
    Index last = -1;
    for (const Cut& cut : voxels.cuts.all()) {
      if (std::exchange(last, cut.offset) != cut.offset && voxels.is_stepped(cut))
        add_load(loads, voxels.level(), block.origin + block.grid.cell_at(cut.offset), 1, wall_cost);
    }
  }
  return loads;
}

/// Before the geometry is known, as if all were air.
std::vector<Load> rough_loads(const Setup& setup, const Block& block) {
  std::vector<Load> loads;
  for (int level = 0; level < setup.level_count(); ++level) {
    const CellSet own =
        setup.uncovered(level).within(scaled(block.own_in_whole(), setup.domain.ratio(level)));
    for (const RowRun& run : own.runs()) add_load(loads, level, run.first(), run.count(), 1);
  }
  return loads;
}

/// Collective. See Partition::Work.
std::vector<std::vector<Index>> work_by_layer(const Block& block, const std::vector<Load>& loads,
                                              const std::vector<Box>& boxes, int axis) {
  const Index layers = block.whole.cells[axis];
  std::vector<Index> work(boxes.size() * layers);
  for (Index i = 0; i < std::ssize(boxes); ++i) {
    const Box mine = boxes[i].overlap(block.own_in_whole());
    for (auto load = loads.begin(); load != loads.end() && !mine.is_empty(); ++load) {
      const Box part = mine.overlap({load->first, load->first + Cell{load->count, 1, 1}});
      for (int layer = part.begin[axis]; layer < part.end[axis]; ++layer)
        work[i * layers + layer] += load->work * part.count() / part.size()[axis];
    }
  }
  block.ranks.add_up(std::span(work));
  std::vector<std::vector<Index>> by_box;
  for (auto first = work.begin(); first != work.end(); first += layers)
    by_box.emplace_back(first, first + layers);
  return by_box;
}

/// Collective. Nothing if `given` is even enough as it is.
std::optional<Partition> better_partition(const Block& block, const std::vector<Load>& loads,
                                          const Partition& given) {
  constexpr double worthwhile_gain = 1.1;

  const Partition::Work work = [&](const std::vector<Box>& boxes, int axis) {
    return work_by_layer(block, loads, boxes, axis);
  };
  const auto most_work = [&](const Partition& partition) {
    double most = 0;
    for (const std::vector<Index>& layers : work(partition.boxes(), 2))
      most = std::max(most, std::accumulate(layers.begin(), layers.end(), 0.0));
    return most;
  };
  const Partition balanced(block.whole.cells, given.blocks(), work);
  const double before = most_work(given);
  return worthwhile_gain * most_work(balanced) < before ? std::optional(balanced) : std::nullopt;
}

}  // namespace

VoxelLevels voxelize_evenly(const Setup& setup, const std::shared_ptr<const Geometry>& geometry,
                            const Ranks& ranks, Diagnostics& diagnostics) {
  Block block = block_of(setup, ranks);
  if (ranks.count() == 1 || !setup.block_boxes.empty()) return voxelize(setup, geometry, block, diagnostics);
  if (setup.level_count() > 1)
    block = block.cut_by(
        better_partition(block, rough_loads(setup, block), block.partition).value_or(block.partition));
  {
    VoxelLevels levels = voxelize(setup, geometry, block, diagnostics);
    const std::optional<Partition> better = better_partition(block, own_loads(levels), block.partition);
    if (!better) return levels;
    block = block.cut_by(*better);
  }
  Diagnostics told_already;
  return voxelize(setup, geometry, block, told_already);
}

double largest_box_ratio(const VoxelLevels& levels, const Triple<int>& blocks) {
  const Block& block = levels.front().block;
  const Grid& whole = block.whole;
  const Partition equal(whole.cells, Box{{}, blocks}.overlap(whole.box()).size());
  const std::optional<Partition> better =
      equal.count() == 1 ? std::nullopt : better_partition(block, own_loads(levels), equal);
  if (!better) return 1;
  const Box largest = std::ranges::max(better->boxes(), {}, &Box::count);
  return static_cast<double>(largest.count()) * better->count() / static_cast<double>(whole.count());
}

void fix_blocks(Setup& setup, const Device& device, const Ranks& ranks) {
  if (ranks.count() == 1) return;
  const auto geometry = std::make_shared<const Geometry>(setup);
  place_levels(setup, *geometry, device, ranks);
  Diagnostics told_later;
  setup.block_boxes = voxelize_evenly(setup, geometry, ranks, told_later).front().block.partition.boxes();
}

}  // namespace lbm
