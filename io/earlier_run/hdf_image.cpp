#include "io/checkpoints/checkpoint_file.hpp"
#include "io/earlier_run/flow_image.hpp"
#include "io/hdf5/grid_slabs.hpp"
#include "io/results/snapshot_files.hpp"

namespace lbm {

std::optional<FlowImage> read_hdf_image(const std::filesystem::path& file, const Wanted& wanted) {
  const Hdf5Node root = Hdf5Node::open_file(file);
  const Hdf5Node record = root.open("lbm");
  if (record.numbers("format_version", 1).front() > snapshot_format_version)
    throw InputError("it is from a newer lbm");
  const Hdf5Node grid = root.open("VTKHDF");
  const Hdf5Node data = grid.open("PointData");
  if (!data.has("velocity")) return std::nullopt;

  FlowImage image{.domain = {.cell_size = grid.numbers("Spacing", 3).front()}};
  const std::vector<double> origin = grid.numbers("Origin", 3);
  const std::vector<double> extent = grid.numbers("WholeExtent", 6);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(extent[2 * axis + 1] >= 0 && extent[2 * axis + 1] < 1e9))
      throw InputError("its extent makes no sense");
    image.domain.min[axis] = origin[axis] - image.domain.cell_size / 2;
    image.domain.cells[axis] = static_cast<int>(extent[2 * axis + 1]) + 1;
  }
  const std::vector<double> direction = grid.numbers("Direction", 9);
  image.domain.frame = {{origin[0], origin[1], origin[2]}, direction[0], direction[3]};
  image.hold(wanted.region);
  using Number = Hdf5Node::Number;
  data.open("velocity").read(slab_of(image.held, 3), Number::single_real, image.velocity.data());
  data.open("solid").read(slab_of(image.held, 1), Number::byte, image.solid.data());
  if (data.has("pressure")) {
    data.open("pressure").read(slab_of(image.held, 1), Number::single_real, image.pressure.data());
  } else {
    image.pressure.clear();
  }
  for (const std::string& name : wanted.scalars) {
    if (!data.has(name)) continue;
    image.scalars[name].resize(image.held.count());
    data.open(name).read(slab_of(image.held, 1), Number::single_real, image.scalars[name].data());
  }
  return image;
}

FlowImage read_checkpoint_image(const std::filesystem::path& file, const Wanted& wanted, const Ranks& ranks) {
  CheckpointFile checkpoint(file, ranks);
  if (!checkpoint.verify()) throw InputError("it " + checkpoint.damage());
  const CheckpointRecord& record = checkpoint.record();
  const Units units = record.units();
  FlowImage image{.domain = record.domain};
  image.hold(wanted.region);
  // A cell's momentum lags the air by half a step's acceleration.
  const Vec3 lag = units.time / 2 * record.domain.acceleration;
  checkpoint.read(flow_state, image.held, [&](const Box& box, const std::string& form, const void* bytes) {
    const Index first = image.held.number(box.begin);
    const Index cell_bytes = bytes_of_form(form);
#pragma omp parallel for
    for (Index i = first; i < first + box.count(); ++i) {
      const std::optional<Sample> sample =
          sample_of(form, static_cast<const char*>(bytes) + (i - first) * cell_bytes);
      image.solid[i] = sample ? 0 : 1;
      if (!sample) continue;
      const Vec3 velocity = record.domain.frame.vector_to_map(units.speed() * sample->velocity + lag);
      std::copy(velocity.begin(), velocity.end(), &image.velocity[3 * i]);
      image.pressure[i] = static_cast<float>(units.pressure() * sample->pressure);
    }
  });
  for (const std::string& name : wanted.scalars) {
    const std::optional<double> zero = zero_of_scalar(record.values, name);
    if (!zero) continue;
    std::vector<float>& values = image.scalars[name];
    checkpoint.read(
        scalar_state(name), image.held, [&](const Box& box, const std::string& form, const void* bytes) {
          const Index per_cell = bytes_of_form(form) / Index{sizeof(float)};
          for (Index i = 0; i < box.count(); ++i)
            values.push_back(static_cast<float>(*zero + static_cast<const float*>(bytes)[per_cell * i]));
        });
  }
  return image;
}

}  // namespace lbm
