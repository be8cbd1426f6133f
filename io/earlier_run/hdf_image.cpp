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

}  // namespace lbm
