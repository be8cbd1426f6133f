#include "solver/monitors/snapshot.hpp"

#include <numeric>

#include "solver/monitors/comfort_fields.hpp"

namespace lbm {
namespace {

/// The points of an image, and how many there are along each axis.
std::pair<Resampling, Cell> points_of(const Domain& domain, const SnapshotRequest& request) {
  const Box box = request.box.value_or(Box{{}, domain.cells});
  Resampling points{.cells = domain.cells, .is_on = true};
  Cell counts;
  for (int axis = 0; axis < 3; ++axis) {
    const double size =
        domain.ratio()[axis] == 1 ? 1 : request.cell_size.value_or(domain.cell_size) / domain.cell_size;
    points.first[axis] = box.begin[axis] + std::min<double>(size, box.size()[axis]) / 2;
    points.step[axis] = request.stride * size;
    counts[axis] =
        ceil_div(std::max(1, static_cast<int>(std::lround(box.size()[axis] / size))), request.stride);
  }
  return {points, counts};
}

Block block_of_points(const Simulation& simulation, const SnapshotRequest& request) {
  const auto [points, counts] = points_of(simulation.setup().domain, request);
  const Partition& cells = simulation.block().partition;
  std::vector<Box> boxes = cells.boxes();
  for (Box& box : boxes) {
    for (int axis = 0; axis < 3; ++axis) {
      for (int* const plane : {&box.begin[axis], &box.end[axis]})
        *plane = points.first_past(axis, *plane, 0, counts[axis]);
    }
  }
  const bool overlaps = request.overlaps && !request.lists_cells(simulation.setup());
  return {simulation.ranks(),
          {counts},
          Partition(cells.blocks(), std::move(boxes)),
          overlaps ? 1 : 0,
          simulation.ranks().rank()};
}

std::vector<CellSet> listed_cells(const Simulation& simulation, const SnapshotRequest& request) {
  const Domain& domain = simulation.setup().domain;
  std::vector<CellSet> cells;
  for (const Voxels& voxels : simulation.voxel_levels()) {
    if (request.lists_cells(simulation.setup()))
      cells.push_back(voxels.own_active().within(
          scaled(request.box.value_or(Box{{}, domain.cells}), domain.ratio(voxels.level()))));
  }
  return cells;
}

Vec3 first_point(const Domain& domain, const SnapshotRequest& request) {
  return domain.frame.point_to_map(domain.min + domain.cell_size * points_of(domain, request).first.first);
}

template <class Real>
void turn_to_map(const Frame& frame, const PointArray& vectors, Index count) {
#pragma omp parallel for
  for (Index i = 0; i < count; ++i) {
    Real* const own = static_cast<Real*>(vectors.values.get()) + 3 * i;
    const Vec3 turned = frame.vector_to_map({own[0], own[1], own[2]});
    std::copy(turned.begin(), turned.end(), own);
  }
}

}  // namespace

Snapshot::Snapshot(Simulation& simulation, const SnapshotRequest& request)
    : units(simulation.units()),
      frame(simulation.setup().domain.frame),
      origin(first_point(simulation.setup().domain, request)),
      spacing(request.stride * request.cell_size.value_or(units.length)),
      simulation_(simulation),
      request_(request),
      cells_(listed_cells(simulation, request)),
      block_(block_of_points(simulation, request)),
      overlap_(block_),
      reader_(make_reader()) {
  const int real = number_bytes(simulation.storage());
  for (const auto& [name, kind] : request.fields)
    arrays.push_back(make_array(name, components_of(kind), real));
  for (const int scalar : request.scalars)
    arrays.push_back(make_array(simulation.setup().scalars[scalar].name, 1, sizeof(float)));
  for (const char* name : comfort_names(simulation.setup())) {
    if (request.comfort) arrays.push_back(make_array(name, 1, sizeof(float)));
  }
  if (request.distributions) distributions = make_array("distributions", direction_count, real);

  arrays.push_back(make_array("solid", 1, 1));
  mark_solids();
}

void Snapshot::mark_solids() const {
  reader_.mark_solids(static_cast<std::uint8_t*>(arrays.back().values.get()));
  fill_overlap(arrays.back());
}

FieldReader Snapshot::make_reader() const {
  if (!cells_.empty()) return {simulation_, cells_};
  if (request_.cell_size || simulation_.levels().size() > 1)
    return {simulation_, points_of(domain(), request_).first, piece()};
  return {simulation_, Selection{.points = piece(),
                                 .origin = request_.box.value_or(Box{}).begin - simulation_.block().origin,
                                 .stride = request_.stride,
                                 .count = piece().count()}};
}

PointArray Snapshot::make_array(const std::string& name, int components, int number_bytes) const {
  return {name, components, number_bytes,
          simulation_.device().allocate_staging(count() * components * number_bytes)};
}

void Snapshot::take() {
  units = simulation_.units();
  time = simulation_.time();
  step = simulation_.step();
  for (std::size_t i = 0; i < request_.fields.size(); ++i) {
    reader_.read_field(request_.fields[i].second, arrays[i].values.get());
    if (frame.is_turned() && arrays[i].components == 3 &&
        request_.fields[i].second != FieldKind::rms_velocity)
      (arrays[i].number_bytes == sizeof(float) ? turn_to_map<float> : turn_to_map<double>)(frame, arrays[i],
                                                                                           count());
    fill_overlap(arrays[i]);
  }
  auto array = arrays.begin() + std::ssize(request_.fields);
  for (const int scalar : request_.scalars) {
    reader_.read_scalar(scalar, request_.of_means, static_cast<float*>(array->values.get()));
    fill_overlap(*array++);
  }
  if (request_.comfort) {
    for (const std::vector<float>& field : comfort_fields(reader_, *request_.comfort)) {
      std::copy(field.begin(), field.end(), static_cast<float*>(array->values.get()));
      fill_overlap(*array++);
    }
  }
  if (!simulation_.turning_grids().empty()) mark_solids();
  if (distributions) reader_.read_populations(distributions->values.get());
}

void Snapshot::fill_overlap(const PointArray& array) const {
  const Index bytes = Index{array.components} * array.number_bytes;
  const auto place = [&](const Cell& point) {
    return static_cast<char*>(array.values.get()) + block_.grid.box().number(point) * bytes;
  };
  overlap_.exchange(
      bytes, [&](const Cell& point, void* to) { std::memcpy(to, place(point), bytes); },
      [&](const Cell& point, const void* from) { std::memcpy(place(point), from, bytes); });
}

}  // namespace lbm
