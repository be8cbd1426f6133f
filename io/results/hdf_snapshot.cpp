#include "io/results/hdf5_node.hpp"
#include "io/results/snapshot_files.hpp"

namespace lbm {
namespace {

using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;

std::vector<hsize_t> slowest_first(const Triple<int>& points) { return {points.rbegin(), points.rend()}; }

void write_image(const Hdf5Node& image, const Snapshot& snapshot) {
  // VTK 9.1 and ParaView 5.11 cannot read an image that is one point thick in y or z. Such a layer is stored
  // twice, half a spacing to either side.
  Triple<int> points = snapshot.points;
  Vec3 origin = snapshot.origin;
  for (const int axis : {1, 2}) {
    if (points[axis] > 1) continue;
    points[axis] = 2;
    origin[axis] -= snapshot.spacing / 2;
  }
  image.attribute("Version", Integers{1, 0});
  image.attribute("Type", "ImageData");
  image.attribute("WholeExtent", Integers{0, points[0] - 1, 0, points[1] - 1, 0, points[2] - 1});
  image.attribute("Origin", Reals(origin.begin(), origin.end()));
  image.attribute("Spacing", Reals(3, snapshot.spacing));
  image.attribute("Direction", Reals{1, 0, 0, 0, 1, 0, 0, 0, 1});

  const Hdf5Node point_data = image.group("PointData");
  for (const PointArray& array : snapshot.arrays) {
    std::vector<hsize_t> given = slowest_first(snapshot.points);
    std::vector<hsize_t> stored = slowest_first(points);
    if (array.components > 1) {
      given.push_back(array.components);
      stored.push_back(array.components);
    }
    std::visit([&](const auto& values) { point_data.dataset(array.name, values, given, stored); },
               array.values);
  }
}

void write_record(const Hdf5Node& record, const Snapshot& snapshot, const std::string& case_text) {
  record.attribute("format_version", Integers{snapshot_format_version});
  record.attribute("time", Reals{snapshot.time});
  record.attribute("step", Integers{snapshot.step});
  record.attribute("points", Integers(snapshot.points.begin(), snapshot.points.end()));
  record.attribute("cell_size", Reals{snapshot.units.length});
  record.attribute("time_step", Reals{snapshot.units.time});
  record.attribute("density", Reals{snapshot.units.density});
  record.attribute("units", "SI: m, s, m/s, Pa; distributions in lattice units");
  record.text_dataset("case", case_text);
  if (snapshot.distributions) {
    std::vector<hsize_t> shape = slowest_first(snapshot.points);
    shape.insert(shape.begin(), direction_count);
    const PointArray& array = *snapshot.distributions;
    std::visit([&](const auto& values) { record.dataset(array.name, values, shape, shape); }, array.values);
  }
}

}  // namespace

void write_hdf_snapshot(const std::filesystem::path& file, const Snapshot& snapshot,
                        const std::string& case_text) {
  Hdf5Node root = Hdf5Node::create_file(file);
  write_image(root.group("VTKHDF"), snapshot);
  write_record(root.group("lbm"), snapshot, case_text);
  root.close();
}

}  // namespace lbm
