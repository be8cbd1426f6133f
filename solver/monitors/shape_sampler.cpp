#include "solver/monitors/shape_sampler.hpp"

#include "solver/base/parallel.hpp"
#include "solver/geometry/apertures.hpp"
#include "solver/geometry/shape_cells.hpp"
#include "solver/ranks/exact_total.hpp"
#include "solver/scalars/transport.hpp"

namespace lbm {

namespace {

/// The cells at walls that cross a shape: what they carry, less their velocity. Adds to `volume` how much
/// more air they stand for.
std::vector<WeightedCell> weigh_walls(const Voxels& voxels, const Surface& shape, const ShapeCells& placed,
                                      double& volume) {
  using AtWall = std::pair<Cell, Aperture>;
  const auto walls =
      parallel_collect<AtWall>(std::ssize(placed.cells), [&](Index i, std::vector<AtWall>& found) {
        const Aperture aperture = aperture_of(voxels, placed.cells[i]);
        if (aperture.shut == 0) return;
        const Vec3 away = length(aperture.facing()) > 1e-9 ? normalized(aperture.facing()) : Vec3{};
        const Vec3 farther = voxels.block.centre(placed.cells[i]) + voxels.block.lattice.cell_size * away;
        if (shape.encloses(farther) || shape.passes_within(placed.reach, farther))
          found.emplace_back(placed.cells[i], aperture);
      });
  std::vector<WeightedCell> cells;
  std::vector<double> volumes;
  for (const auto& [cell, aperture] : walls) {
    WeightedCell& weighted = cells.emplace_back(WeightedCell{voxels.bricks.map().offset(cell)});
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 way = link_vector(along(axis, 1));
      weighted.weights[axis] = to_floats(aperture.carriage(way) - way);
    }
    volumes.push_back(aperture.volume - 1);
  }
  volume += exact_totals(volumes, voxels.block.ranks).net;
  return cells;
}

std::vector<WeightedCell> weigh_section(const Voxels& voxels, Section section) {
  // One on a face of the domain has no cells behind it.
  const Lattice& lattice = voxels.block.lattice;
  const int axis = dominant_axis(section.forward);
  const Bounds room = lattice.bounds().grown(-0.51 * lattice.cell_size);
  for (Vec3& corner : section.sheet.vertices) {
    if (lies_along(axis, section.forward))
      corner[axis] = std::min(std::max(corner[axis], room.min[axis]), room.max[axis]);
  }
  const Surface sheet(section.sheet, Holes::keep);
  const std::vector<Cell> near = active_cells_in(voxels, sheet, 1.75);
  return parallel_collect<WeightedCell>(std::ssize(near), [&](Index i, std::vector<WeightedCell>& found) {
    WeightedCell cell{voxels.bricks.map().offset(near[i])};
    cell.weights.back() = to_floats(weight_in_section(voxels, near[i], sheet, section.forward));
    if (cell.weights.back() != Triple<float>{}) found.push_back(cell);
  });
}

}  // namespace

bool holds_air(const Plan& plan, const Mesh& shape) {
  return std::ranges::any_of(place_shape(plan.setup(), plan.voxel_levels(), Surface(shape, Holes::close)),
                             [](const ShapeCells& each) { return each.count > 0; });
}

ShapeSampler::ShapeSampler(Simulation& simulation, const Mesh& shape, const std::optional<Section>& section)
    : simulation_(simulation) {
  const Surface surface(shape, Holes::close);
  for (const ShapeCells& placed : place_shape(simulation.setup(), simulation.voxel_levels(), surface)) {
    const Voxels& voxels = simulation.voxel_levels()[levels_.size()];
    auto volume = static_cast<double>(placed.count);
    const std::vector<WeightedCell> weighted =
        joined<WeightedCell>({weigh_walls(voxels, surface, placed, volume),
                              section ? weigh_section(voxels, *section) : std::vector<WeightedCell>{}});
    levels_.push_back({Buffer<Cell>(simulation.device(), placed.cells),
                       Buffer<WeightedCell>(simulation.device(), weighted), placed.weight,
                       placed.count > 0 || simulation.ranks().any(!weighted.empty())});
    total_weight_ += placed.weight * static_cast<double>(placed.count);
    is_section_ =
        is_section_ || section || (placed.count > 0 && placed.reach > voxels.block.lattice.cell_size / 4);
    true_weight_ += placed.weight * volume;
  }
}

std::optional<ShapeSampler::Means> ShapeSampler::read() const {
  if (is_empty()) return std::nullopt;
  Sample mean{};
  double speed = 0;
  double squares = 0;
  double flow_rate = 0;
  for (const Level& level : simulation_.levels()) {
    const OnLevel& own = levels_[level.number()];
    if (!own.has_cells) continue;
    const CellSums sums = level.measure_cells(own.selection(), own.weighted, is_section_);
    const auto share = [&](const ExactSum& sum) { return own.weight * sum.value() / total_weight_; };
    const Vec3 velocity{share(sums.velocity[0]), share(sums.velocity[1]), share(sums.velocity[2])};
    mean = {mean.pressure + share(sums.pressure), mean.velocity + total_weight_ / true_weight_ * velocity};
    speed += share(sums.speed);
    squares += share(sums.squares);
    flow_rate += sums.flow.value() * level.units().flow_rate();
  }
  const Units& units = simulation_.units();
  return Means{simulation_.to_reading(mean), units.speed() * speed,
               units.pressure_in_si(mean.pressure + squares / 2), flow_rate};
}

std::vector<double> ShapeSampler::read_scalars(bool of_means) const {
  std::vector<double> means;
  for (const Scalar& scalar : simulation_.setup().scalars) {
    double sum = 0;
    for (const Level& level : simulation_.levels()) {
      const OnLevel& own = levels_[level.number()];
      if (own.has_cells)
        sum +=
            own.weight *
            level.find<Transport>()->measure(own.selection(), static_cast<int>(means.size()), of_means).value;
    }
    means.push_back(is_empty() ? NAN : scalar.ambient + sum / total_weight_);
  }
  return means;
}

FieldReader ShapeSampler::reader() const {
  std::vector<CellSet> sets;
  for (const Voxels& voxels : simulation_.voxel_levels()) {
    std::vector<RowRun> runs;
    for (const Cell& cell : levels_[voxels.level()].cells.download())
      runs.push_back(RowRun::of(voxels.block.origin + cell));
    sets.emplace_back(std::move(runs));
  }
  return {simulation_, std::move(sets)};
}

double ShapeSampler::mean_of(const std::vector<float>& values) const {
  std::vector<double> weighted;
  for (const OnLevel& own : levels_) {
    for (Index i = 0; i < own.cells.count(); ++i) weighted.push_back(own.weight * values[weighted.size()]);
  }
  return exact_totals(weighted, simulation_.ranks()).net / total_weight_;
}

}  // namespace lbm
