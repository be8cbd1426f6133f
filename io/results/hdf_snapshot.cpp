#include "io/hdf5/grid_slabs.hpp"
#include "io/results/hdf_cells.hpp"
#include "io/results/snapshot_files.hpp"

namespace lbm {
namespace {

using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;

void describe_run(const Hdf5Node& record, const Snapshot& snapshot, const std::string& case_text) {
  record.attribute("format_version", Integers{snapshot_format_version});
  record.attribute("time", Reals{snapshot.time});
  record.attribute("step", Integers{snapshot.step});
  record.attribute("cell_size", Reals{snapshot.units.length});
  record.attribute("time_step", Reals{snapshot.units.time});
  record.attribute("density", Reals{snapshot.units.density});
  record.attribute("ambient_pressure", Reals{snapshot.units.ambient_pressure});
  record.attribute("units", "SI: m, s, m/s, Pa, degrees Celsius; distributions in lattice units");
  record.text_dataset("case", case_text);
}

class HdfWriter {
 public:
  HdfWriter(const Snapshot& snapshot, const Ranks& ranks, bool compress)
      : snapshot_(snapshot), ranks_(ranks), compress_(compress), stored_(snapshot.points()) {
    // VTK cannot read an image that is one point thick: 9.1 in y or z, and 9.7 in x. Such a layer is stored
    // twice, half a spacing to either side.
    for (int& count : stored_) count = std::max(count, 2);
  }

  Index bytes() const {
    Index per_point = snapshot_.distributions ? direction_count * snapshot_.distributions->number_bytes : 0;
    for (const PointArray& array : snapshot_.arrays) per_point += array.components * array.number_bytes;
    return per_point * Box{{}, stored_}.count();
  }

  void write_image(const Hdf5Node& image) const {
    const Triple<int> added = stored_ - snapshot_.points();
    const Vec3 origin =
        snapshot_.origin - snapshot_.spacing / 2 * snapshot_.frame.vector_to_map(to_vec3(added));
    const std::array<double, 9> direction = snapshot_.frame.matrix();
    image.attribute("Version", Integers{1, 0});
    image.attribute("Type", "ImageData");
    image.attribute("WholeExtent", Integers{0, stored_[0] - 1, 0, stored_[1] - 1, 0, stored_[2] - 1});
    image.attribute("Origin", Reals(origin.begin(), origin.end()));
    image.attribute("Spacing", Reals(3, snapshot_.spacing));
    image.attribute("Direction", Reals(direction.begin(), direction.end()));

    const Hdf5Node point_data = image.group("PointData");
    const Box copies{{}, added + Cell{1, 1, 1}};
    for (const PointArray& array : snapshot_.arrays) {
      const Hdf5Node dataset =
          point_data.dataset(array.name, number_of(array), extents_of(stored_, array.components),
                             chunk(stored_, array.components));
      for (Index copy = 0; copy < copies.count(); ++copy) {
        write_piece(dataset, array, 0, Index{array.components} * array.number_bytes, [&](const Box& box) {
          return slab_of(box.shifted(copies.cell(copy)), array.components);
        });
      }
    }
  }

  void write_record(const Hdf5Node& record) const {
    const Triple<int> points = snapshot_.points();
    record.attribute("points", Integers(points.begin(), points.end()));
    if (!snapshot_.distributions) return;

    const PointArray& array = *snapshot_.distributions;
    const auto led_by = [](Index first, Hdf5Node::Extents extents) {
      if (!extents.empty()) extents.insert(extents.begin(), first);
      return extents;
    };
    const Hdf5Node dataset =
        record.dataset(array.name, number_of(array), led_by(direction_count, extents_of(points, 1)),
                       led_by(1, chunk(points, 1)));
    for (int i = 0; i < direction_count; ++i) {
      write_piece(dataset, array, i * snapshot_.piece().count(), array.number_bytes, [&](const Box& box) {
        const Hdf5Node::Slab slab = slab_of(box, 1);
        return Hdf5Node::Slab{led_by(i, slab.start), led_by(1, slab.size)};
      });
    }
  }

 private:
  Hdf5Node::Extents chunk(const Triple<int>& points, int components) const {
    constexpr Index chunk_points = Index{1} << 18;
    return compress_ ? extents_of(stretch_of(points, chunk_points), components) : Hdf5Node::Extents{};
  }

  /// Writes this rank's points, which stand in the array from number `first` on.
  void write_piece(const Hdf5Node& dataset, const PointArray& array, Index first, Index point_bytes,
                   const std::function<Hdf5Node::Slab(const Box&)>& place) const {
    const char* values = static_cast<const char*>(array.values.get()) + first * point_bytes;
    for (const Box& box : stretches(snapshot_.piece(), point_bytes, ranks_)) {
      dataset.write(place(box), number_of(array), values);
      values += box.count() * point_bytes;
    }
  }

  const Snapshot& snapshot_;
  const Ranks& ranks_;
  bool compress_;
  Triple<int> stored_;
};

}  // namespace

void write_hdf_snapshot(const std::filesystem::path& file, const Snapshot& snapshot, const Ranks& ranks,
                        bool compress, const std::string& case_text) {
  const HdfWriter writer(snapshot, ranks, compress);
  const bool is_image = snapshot.cells().empty();
  Hdf5Node root = Hdf5Node::create_file(
      file, ranks,
      {.bytes = (is_image ? writer.bytes() : hdf_cells_bytes(snapshot, ranks)) + std::ssize(case_text)});
  {
    const Hdf5Node grid = root.group("VTKHDF");
    const Hdf5Node record = root.group("lbm");
    is_image ? writer.write_image(grid) : write_hdf_cells(grid, record, snapshot, ranks, compress);
    describe_run(record, snapshot, case_text);
    if (is_image) writer.write_record(record);
  }
  root.close();
}

}  // namespace lbm
