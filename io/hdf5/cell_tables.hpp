// The cells of refined grids, as tables with a row for each cell and an index of runs that says which those
// are.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "io/hdf5/hdf5_node.hpp"
#include "solver/base/cell_set.hpp"

namespace lbm {

/// Some numbers in each row.
struct RowType {
  Hdf5Node::Number number;
  int number_bytes;
  Index width = 1;

  Index bytes() const { return number_bytes * width; }
};

/// A dataset of rows, in which each rank has one stretch. All of it is collective.
class TableWriter {
 public:
  /// `count` is this rank's.
  TableWriter(const Hdf5Node& group, const std::string& name, const RowType& type, Index count,
              const Ranks& ranks, bool compress = false);

  /// The number of this rank's first row.
  Index first() const { return first_; }
  /// The next of this rank's rows, which may be none.
  void append(const void* rows, Index count);

 private:
  RowType type_;
  Ranks ranks_;
  Index first_, total_, next_;
  Hdf5Node dataset_;
};

/// Cells of a level, and the row of a table that holds the first.
struct ListedRun {
  int level;
  RowRun run;
  Index row = 0;
};

/// An index has a row for each run: its level, z, y, first x and last x plus one.
inline constexpr int index_width = 5;
/// Of sets for the levels from `first_level` on.
std::vector<int> index_of(std::span<const CellSet> sets, int first_level = 0);
/// Throws an InputError for one that makes no sense.
std::vector<ListedRun> runs_of_index(std::span<const int> index);

/// Collective.
void write_index(const Hdf5Node& group, const std::string& name, const std::vector<int>& index,
                 const Ranks& ranks);
std::vector<ListedRun> read_index(const Hdf5Node& group, const std::string& name);

/// What lies in a box of each run's level.
std::vector<ListedRun> runs_within(const std::vector<ListedRun>& runs,
                                   const std::function<Box(int level)>& box_on);

/// Cuts runs into stretches that bound the memory of a transfer.
std::vector<std::span<const RowRun>> stretches(std::span<const RowRun> runs, Index cell_bytes);

/// Reads the rows of some runs, which stand in the order of the file, and hands them to `take` in stretches.
void read_table_rows(const Hdf5Node& dataset, const RowType& type, std::span<const ListedRun> runs,
                     const std::function<void(std::span<const ListedRun>, const void* rows)>& take);

}  // namespace lbm
