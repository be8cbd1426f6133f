#include "io/results/hdf_cells.hpp"

#include <deque>
#include <limits>

#include "io/hdf5/cell_tables.hpp"
#include "io/results/cell_mesh.hpp"

namespace lbm {

namespace {

template <class T>
RowType row_of(Index width = 1) {
  using Number = Hdf5Node::Number;
  const Number whole = sizeof(T) == 1   ? Number::byte
                       : sizeof(T) == 4 ? Number::integer
                                        : Number::long_integer;
  return {std::is_integral_v<T> ? whole
          : sizeof(T) == 4      ? Number::single_real
                                : Number::double_real,
          sizeof(T), width};
}

/// It makes one level's arrays at a time, to spare the host's memory.
class MeshWriter {
 public:
  MeshWriter(const Hdf5Node& grid, const Snapshot& snapshot, const Ranks& ranks, bool compress)
      : grid_(grid),
        snapshot_(snapshot),
        ranks_(ranks),
        compress_(compress),
        all_cells_(ranks.sum(snapshot.count())) {
    for (const CellSet& cells : snapshot.cells())
      points_ +=
          meshes_.emplace_back(snapshot.domain(), static_cast<int>(meshes_.size()), cells).point_count();
  }

  void write() const {
    write_count("NumberOfPoints", ranks_.sum(points_));
    write_count("NumberOfCells", all_cells_);
    write_count("NumberOfConnectivityIds", corners_per_cell * all_cells_);
    const Index first_point = floats_place_cells(snapshot_.domain(), static_cast<int>(meshes_.size()) - 1)
                                  ? write_points<float>()
                                  : write_points<double>();
    corners_per_cell* all_cells_ <= std::numeric_limits<std::int32_t>::max()
        ? write_cells<std::int32_t>(first_point)
        : write_cells<std::int64_t>(first_point);
    write_bytes(grid_, "Types", [](int /*level*/) { return hexahedron_type; });
  }

  void write_bytes(const Hdf5Node& group, const std::string& name,
                   const std::function<std::uint8_t(int level)>& value_on) const {
    TableWriter table(group, name, row_of<std::uint8_t>(), snapshot_.count(), ranks_, compress_);
    for (int level = 0; level < std::ssize(meshes_); ++level) {
      const std::vector<std::uint8_t> values(snapshot_.cells()[level].count(), value_on(level));
      table.append(values.data(), std::ssize(values));
    }
  }

 private:
  void write_count(const std::string& name, Index count) const {
    const Index own = ranks_.is_first() ? 1 : 0;
    TableWriter(grid_, name, row_of<Index>(), own, ranks_).append(&count, own);
  }

  /// Returns the number of this rank's first.
  template <class Real>
  Index write_points() const {
    TableWriter table(grid_, "Points", row_of<Real>(3), points_, ranks_, compress_);
    for (const CellMesh& mesh : meshes_) table.append(mesh.points<Real>().data(), mesh.point_count());
    return table.first();
  }

  template <class Id>
  void write_cells(Index first_point) const {
    TableWriter connectivity(grid_, "Connectivity", row_of<Id>(), corners_per_cell * snapshot_.count(),
                             ranks_, compress_);
    for (const CellMesh& mesh : meshes_) {
      const std::vector<Id> ids = mesh.connectivity<Id>(first_point);
      connectivity.append(ids.data(), std::ssize(ids));
      first_point += mesh.point_count();
    }
    std::vector<Id> offsets(snapshot_.count() + (ranks_.rank() + 1 == ranks_.count() ? 1 : 0));
    for (Index i = 0; i < std::ssize(offsets); ++i)
      offsets[i] = static_cast<Id>(connectivity.first() + corners_per_cell * i);
    TableWriter(grid_, "Offsets", row_of<Id>(), std::ssize(offsets), ranks_, compress_)
        .append(offsets.data(), std::ssize(offsets));
  }

  const Hdf5Node& grid_;
  const Snapshot& snapshot_;
  const Ranks& ranks_;
  bool compress_;
  Index all_cells_, points_ = 0;
  std::deque<CellMesh> meshes_;
};

}  // namespace

Hdf5Node::Number number_of(const PointArray& array) {
  return (array.number_bytes == 1   ? row_of<std::uint8_t>()
          : array.number_bytes == 4 ? row_of<float>()
                                    : row_of<double>())
      .number;
}

void write_hdf_cells(const Hdf5Node& grid, const Hdf5Node& record, const Snapshot& snapshot,
                     const Ranks& ranks, bool compress) {
  grid.attribute("Version", std::vector<std::int64_t>{1, 0});
  grid.attribute("Type", "UnstructuredGrid");
  const MeshWriter mesh(grid, snapshot, ranks, compress);
  mesh.write();
  const Index count = snapshot.count();
  const auto write_array = [&](const Hdf5Node& group, const std::string& name, const PointArray& array,
                               Index width, Index first) {
    TableWriter(group, name, {number_of(array), array.number_bytes, width}, count, ranks, compress)
        .append(static_cast<const char*>(array.values.get()) + first * array.number_bytes, count);
  };
  const Hdf5Node cell_data = grid.group("CellData");
  for (const PointArray& array : snapshot.arrays)
    write_array(cell_data, array.name, array, array.components, 0);
  mesh.write_bytes(cell_data, level_array, [](int level) { return static_cast<std::uint8_t>(level); });

  record.attribute("grid", numbers_of_grid(snapshot.domain(), snapshot.bounds()));
  write_index(record, "runs", index_of(snapshot.cells()), ranks);
  if (!snapshot.distributions) return;
  const Hdf5Node populations = record.group(snapshot.distributions->name);
  for (int i = 0; i < direction_count; ++i)
    write_array(populations, std::to_string(i), *snapshot.distributions, 1, i * count);
}

Index hdf_cells_bytes(const Snapshot& snapshot, const Ranks& ranks) {
  Index per_cell = 2 + (corners_per_cell + 1) * Index{sizeof(Index)};
  for (const PointArray& array : snapshot.arrays) per_cell += array.components * array.number_bytes;
  if (snapshot.distributions) per_cell += direction_count * snapshot.distributions->number_bytes;
  Index bytes = per_cell * snapshot.count();
  for (int level = 0; const CellSet& cells : snapshot.cells())
    bytes += CellMesh(snapshot.domain(), level++, cells).point_count() * Index{sizeof(Vec3)} +
             std::ssize(cells.runs()) * index_width * Index{sizeof(int)};
  return ranks.sum(bytes);
}

}  // namespace lbm
