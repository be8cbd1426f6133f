#include "solver/monitors/snapshot.hpp"

#include <numeric>

#include "solver/monitors/comfort_fields.hpp"
#include "solver/monitors/scalar_books.hpp"

namespace lbm {
namespace {

Block block_of_points(const Block& cells, const SnapshotRequest& request) {
  const Box box = request.box.value_or(cells.whole.box());
  Grid points;
  for (int axis = 0; axis < 3; ++axis) points.cells[axis] = ceil_div(box.size()[axis], request.stride);
  return {cells.ranks, points, cells.partition.of_points(box, request.stride), request.overlaps ? 1 : 0,
          cells.ranks.rank()};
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

double SnapshotRequest::bytes_per_cell(Precision precision) const {
  int numbers = distributions ? direction_count : 0;
  for (const auto& [name, kind] : fields) numbers += components_of(kind);
  const double bytes = precision == Precision::double_precision ? sizeof(double) : sizeof(float);
  return (numbers * bytes + static_cast<double>((scalars.size() + (comfort ? 6 : 0)) * sizeof(float)) + 1) /
         std::pow(stride, 3);
}

SnapshotRequest mean_request(const Setup& setup, const std::optional<Comfort>& comfort) {
  std::vector<int> all(setup.scalars.size());
  std::iota(all.begin(), all.end(), 0);
  return {.fields = {{"velocity", FieldKind::mean_velocity},
                     {"pressure", FieldKind::mean_pressure},
                     {"speed", FieldKind::mean_speed},
                     {"rms_velocity", FieldKind::rms_velocity}},
          .scalars = all,
          .of_means = true,
          .comfort = comfort};
}

Snapshot::Snapshot(Simulation& simulation, const SnapshotRequest& request)
    : units(simulation.units()),
      frame(simulation.setup().domain.frame),
      origin(frame.point_to_map(simulation.setup().domain.centre(request.box.value_or(Box{}).begin))),
      spacing(request.stride * units.length),
      simulation_(simulation),
      request_(request),
      block_(block_of_points(simulation.block(), request)),
      overlap_(block_),
      selection_{.points = piece(),
                 .origin = request.box.value_or(Box{}).begin - simulation.block().origin,
                 .stride = request.stride,
                 .count = piece().count()} {
  const int real = number_bytes(simulation.storage());
  for (const auto& [name, kind] : request.fields)
    arrays.push_back(make_array(name, components_of(kind), real));
  for (const int scalar : request.scalars)
    arrays.push_back(make_array(simulation.setup().scalars[scalar].name, 1, sizeof(float)));
  for (const char* name : comfort_names) {
    if (request.comfort) arrays.push_back(make_array(name, 1, sizeof(float)));
  }
  if (request.distributions) distributions = make_array("distributions", direction_count, real);

  const PointArray& solid = arrays.emplace_back(make_array("solid", 1, 1));
  const Voxels& voxels = simulation.voxels();
#pragma omp parallel for
  for (Index i = 0; i < selection_.count; ++i) {
    const Cell cell = selection_.cell(i);
    static_cast<std::uint8_t*>(solid.values.get())[i] =
        voxels.block.own.holds(cell) && voxels.is_air(cell) ? 0 : 1;
  }
  fill_overlap(solid);
}

PointArray Snapshot::make_array(const std::string& name, int components, int number_bytes) const {
  return {name, components, number_bytes,
          simulation_.device().allocate_staging(selection_.count * components * number_bytes)};
}

void Snapshot::take() {
  time = simulation_.time();
  step = simulation_.step();
  for (std::size_t i = 0; i < request_.fields.size(); ++i) {
    simulation_.flow().read_image(selection_, request_.fields[i].second, units, arrays[i].values.get());
    if (frame.is_turned() && arrays[i].components == 3 &&
        request_.fields[i].second != FieldKind::rms_velocity)
      (arrays[i].number_bytes == sizeof(float) ? turn_to_map<float> : turn_to_map<double>)(frame, arrays[i],
                                                                                           selection_.count);
    fill_overlap(arrays[i]);
  }
  auto array = arrays.begin() + std::ssize(request_.fields);
  for (const int scalar : request_.scalars) {
    read_scalar(simulation_, selection_, scalar, request_.of_means, static_cast<float*>(array->values.get()));
    fill_overlap(*array++);
  }
  if (request_.comfort) {
    for (const std::vector<float>& field : comfort_fields(simulation_, *request_.comfort, selection_)) {
      std::copy(field.begin(), field.end(), static_cast<float*>(array->values.get()));
      fill_overlap(*array++);
    }
  }
  if (distributions) read_distributions(*distributions);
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

void Snapshot::read_distributions(const PointArray& array) const {
  simulation_.flow().read_populations(selection_, [&](Index first, std::span<const double> some) {
    const Index cells = std::ssize(some) / direction_count;
    for (int i = 0; i < direction_count; ++i) {
      const double* const from = &some[i * cells];
      const Index to = i * selection_.count + first;
      if (array.number_bytes == sizeof(float)) {
        std::copy_n(from, cells, static_cast<float*>(array.values.get()) + to);
      } else {
        std::copy_n(from, cells, static_cast<double*>(array.values.get()) + to);
      }
    }
  });
}

}  // namespace lbm
