#include "io/hdf5/cell_tables.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "kernels/base/errors.hpp"
#include "solver/setup/setup.hpp"

namespace lbm {

namespace {

Hdf5Node::Extents table_extents(Index rows, Index width) {
  return width == 1 ? Hdf5Node::Extents{rows} : Hdf5Node::Extents{rows, width};
}

Hdf5Node::Slab rows_from(Index first, Index count, Index width) {
  if (count == 0) return {};
  return {table_extents(first, width == 1 ? 1 : 0), table_extents(count, width)};
}

Index rows_before(Index count, const Ranks& ranks) {
  const std::vector<Index> counts = ranks.each(count);
  return std::accumulate(counts.begin(), counts.begin() + ranks.rank(), Index{0});
}

}  // namespace

TableWriter::TableWriter(const Hdf5Node& group, const std::string& name, const RowType& type, Index count,
                         const Ranks& ranks, bool compress)
    : type_(type),
      ranks_(ranks),
      first_(rows_before(count, ranks)),
      total_(ranks.sum(count)),
      next_(first_),
      dataset_(group.dataset(name, type.number, table_extents(total_, type.width),
                             compress && total_ > 0
                                 ? table_extents(std::min(total_, Index{1} << 18), type.width)
                                 : Hdf5Node::Extents{})) {}

void TableWriter::append(const void* rows, Index count) {
  const Index most = std::max<Index>(1, most_transfer_bytes / type_.bytes());
  for (Index done = 0; ranks_.any(done < count);) {
    const Index some = std::min(most, count - done);
    dataset_.write(rows_from(next_, some, type_.width), type_.number,
                   static_cast<const char*>(rows) + done * type_.bytes());
    next_ += some;
    done += some;
  }
}

std::vector<int> index_of(std::span<const CellSet> sets, int first_level) {
  std::vector<int> index;
  for (int level = first_level; const CellSet& cells : sets) {
    for (const auto& [z, y, begin, end] : cells.runs()) index.insert(index.end(), {level, z, y, begin, end});
    ++level;
  }
  return index;
}

std::vector<ListedRun> runs_of_index(std::span<const int> index) {
  std::vector<ListedRun> runs;
  Index row = 0;
  for (; index.size() >= index_width; index = index.subspan(index_width)) {
    const auto is_sound = [](int number) { return number >= 0 && number <= most_refined_cells_per_side; };
    if (!std::ranges::all_of(index.first(index_width), is_sound) || index[0] > finest_possible_level ||
        index[3] >= index[4])
      throw InputError("its index of cells makes no sense");
    row += runs.emplace_back(ListedRun{index[0], {index[1], index[2], index[3], index[4]}, row}).run.count();
  }
  return runs;
}

void write_index(const Hdf5Node& group, const std::string& name, const std::vector<int>& index,
                 const Ranks& ranks) {
  const Index rows = std::ssize(index) / index_width;
  TableWriter(group, name, {Hdf5Node::Number::integer, sizeof(int), index_width}, rows, ranks)
      .append(index.data(), rows);
}

std::vector<ListedRun> read_index(const Hdf5Node& group, const std::string& name) {
  const Hdf5Node dataset = group.open(name);
  const Hdf5Node::Extents shape = dataset.shape();
  if (shape.size() != 2 || shape[0] > std::numeric_limits<int>::max())
    throw InputError("its index of cells makes no sense");
  std::vector<int> index(shape[0] * index_width);
  dataset.read(rows_from(0, shape[0], index_width), Hdf5Node::Number::integer, index.data());
  return runs_of_index(index);
}

std::vector<ListedRun> runs_within(const std::vector<ListedRun>& runs,
                                   const std::function<Box(int)>& box_on) {
  std::vector<ListedRun> inside;
  for (const auto& [level, run, row] : runs) {
    const Box box = box_on(level);
    const RowRun part{run.z, run.y, std::max(run.begin, box.begin[0]), std::min(run.end, box.end[0])};
    if (box.rows().holds(run.first()) && part.count() > 0)
      inside.push_back({level, part, row + part.begin - run.begin});
  }
  return inside;
}

std::vector<std::span<const RowRun>> stretches(std::span<const RowRun> runs, Index cell_bytes) {
  std::vector<std::span<const RowRun>> pieces;
  while (!runs.empty()) {
    std::size_t count = 0;
    for (Index bytes = 0; count < runs.size() && bytes < most_transfer_bytes; ++count)
      bytes += runs[count].count() * cell_bytes;
    pieces.push_back(runs.first(count));
    runs = runs.subspan(count);
  }
  return pieces;
}

void read_table_rows(const Hdf5Node& dataset, const RowType& type, std::span<const ListedRun> runs,
                     const std::function<void(std::span<const ListedRun>, const void*)>& take) {
  std::vector<char> bytes;
  while (!runs.empty()) {
    const Index first = runs.front().row;
    const auto is_near = [&](const ListedRun& each) {
      return (each.row - first) * type.bytes() < most_transfer_bytes;
    };
    const std::span<const ListedRun> some(runs.begin(), std::ranges::partition_point(runs, is_near));
    const Index count = some.back().row + some.back().run.count() - first;
    bytes.resize(count * type.bytes());
    dataset.read(rows_from(first, count, type.width), type.number, bytes.data());
    char* packed = bytes.data();
    for (const ListedRun& each : some) {
      std::memmove(packed, &bytes[(each.row - first) * type.bytes()], each.run.count() * type.bytes());
      packed += each.run.count() * type.bytes();
    }
    take(some, bytes.data());
    runs = runs.subspan(some.size());
  }
}

}  // namespace lbm
