#include "io/earlier_run/stored_flow.hpp"
#include "io/hdf5/grid_slabs.hpp"
#include "io/results/cell_mesh.hpp"
#include "io/results/snapshot_files.hpp"

namespace lbm {

namespace {

std::optional<StoredFlow> read_listed_flow(const Hdf5Node& record, const Hdf5Node& data,
                                           const Wanted& wanted) {
  if (!data.has("velocity")) return std::nullopt;
  StoredFlow flow;
  std::tie(flow.domain, flow.part) = grid_of_numbers(record.numbers("grid", grid_number_count));
  const std::vector<ListedRun> runs = flow.hold(wanted.region, read_index(record, "runs"));
  const auto read = [&](const std::string& name, Index width, std::vector<float>& values) {
    values.clear();
    if (!data.has(name)) return;
    read_table_rows(data.open(name), {Hdf5Node::Number::single_real, sizeof(float), width}, runs,
                    [&](std::span<const ListedRun> some, const void* rows) {
                      Index count = 0;
                      for (const ListedRun& each : some) count += each.run.count();
                      values.insert(values.end(), static_cast<const float*>(rows),
                                    static_cast<const float*>(rows) + width * count);
                    });
  };
  read("velocity", 3, flow.velocity);
  read("pressure", 1, flow.pressure);
  for (const std::string& name : wanted.scalars) {
    if (data.has(name)) read(name, 1, flow.scalars[name]);
  }
  flow.count_pressure_from(record.numbers("ambient_pressure", 1).front());
  flow.sort_listed();
  return flow;
}

}  // namespace

std::optional<StoredFlow> read_hdf_flow(const std::filesystem::path& file, const Wanted& wanted) {
  const Hdf5Node root = Hdf5Node::open_file(file);
  const Hdf5Node record = root.open("lbm");
  if (record.numbers("format_version", 1).front() > snapshot_format_version)
    throw InputError("it is from a newer lbm");
  const Hdf5Node grid = root.open("VTKHDF");
  if (record.has("runs")) return read_listed_flow(record, grid.open("CellData"), wanted);
  const Hdf5Node data = grid.open("PointData");
  if (!data.has("velocity")) return std::nullopt;

  StoredFlow earlier_flow{.domain = {.cell_size = grid.numbers("Spacing", 3).front()}};
  const std::vector<double> origin = grid.numbers("Origin", 3);
  const std::vector<double> extent = grid.numbers("WholeExtent", 6);
  for (int axis = 0; axis < 3; ++axis) {
    if (!(extent[2 * axis + 1] >= 0 && extent[2 * axis + 1] < 1e9))
      throw InputError("its extent makes no sense");
    earlier_flow.domain.min[axis] = origin[axis] - earlier_flow.domain.cell_size / 2;
    earlier_flow.domain.cells[axis] = static_cast<int>(extent[2 * axis + 1]) + 1;
  }
  const std::vector<double> direction = grid.numbers("Direction", 9);
  earlier_flow.domain.frame = {{origin[0], origin[1], origin[2]}, direction[0], direction[3]};
  earlier_flow.hold(wanted.region);
  using Number = Hdf5Node::Number;
  data.open("velocity")
      .read(slab_of(earlier_flow.held, 3), Number::single_real, earlier_flow.velocity.data());
  data.open("solid").read(slab_of(earlier_flow.held, 1), Number::byte, earlier_flow.solid.data());
  if (data.has("pressure")) {
    data.open("pressure")
        .read(slab_of(earlier_flow.held, 1), Number::single_real, earlier_flow.pressure.data());
  } else {
    earlier_flow.pressure.clear();
  }
  if (record.has_attribute("ambient_pressure"))
    earlier_flow.count_pressure_from(record.numbers("ambient_pressure", 1).front());
  for (const std::string& name : wanted.scalars) {
    if (!data.has(name)) continue;
    earlier_flow.scalars[name].resize(earlier_flow.held.count());
    data.open(name).read(slab_of(earlier_flow.held, 1), Number::single_real,
                         earlier_flow.scalars[name].data());
  }
  return earlier_flow;
}

}  // namespace lbm
