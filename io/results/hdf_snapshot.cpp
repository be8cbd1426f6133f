#include "io/hdf5/grid_slabs.hpp"
#include "io/results/snapshot_files.hpp"

namespace lbm {
namespace {

using Integers = std::vector<std::int64_t>;
using Reals = std::vector<double>;
using Number = Hdf5Node::Number;

Number number_of(const PointArray& array) {
  return array.number_bytes == 1   ? Number::byte
         : array.number_bytes == 4 ? Number::single_real
                                   : Number::double_real;
}

class HdfWriter {
 public:
  HdfWriter(const Snapshot& snapshot, const Ranks& ranks, bool compress)
      : snapshot_(snapshot), ranks_(ranks), compress_(compress), stored_(snapshot.points()) {
    // VTK 9.1 and ParaView 5.11 cannot read an image that is one point thick in y or z. Such a layer is
    // stored twice, half a spacing to either side.
    for (const int axis : {1, 2}) stored_[axis] = std::max(stored_[axis], 2);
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

  void write_record(const Hdf5Node& record, const std::string& case_text) const {
    const Triple<int> points = snapshot_.points();
    record.attribute("format_version", Integers{snapshot_format_version});
    record.attribute("time", Reals{snapshot_.time});
    record.attribute("step", Integers{snapshot_.step});
    record.attribute("points", Integers(points.begin(), points.end()));
    record.attribute("cell_size", Reals{snapshot_.units.length});
    record.attribute("time_step", Reals{snapshot_.units.time});
    record.attribute("density", Reals{snapshot_.units.density});
    record.attribute("units", "SI: m, s, m/s, Pa, degrees Celsius; distributions in lattice units");
    record.text_dataset("case", case_text);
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
  Hdf5Node root = Hdf5Node::create_file(file, ranks, {.bytes = writer.bytes() + std::ssize(case_text)});
  writer.write_image(root.group("VTKHDF"));
  writer.write_record(root.group("lbm"), case_text);
  root.close();
}

}  // namespace lbm
