// A checkpoint is an HDF5 file: a record in JSON, and each state's cells in the whole grid's order. A finer
// level has a group of its own, with tables of its active cells.
#pragma once

#include "io/checkpoints/checkpoint_record.hpp"
#include "io/hdf5/cell_tables.hpp"
#include "io/hdf5/hdf5_node.hpp"

namespace lbm {

inline constexpr int checkpoint_format_version = 2;

/// Collective. Both the settings and the text must be the same on all ranks.
void write_checkpoint(const std::filesystem::path& file, Simulation& simulation, const Settings& settings,
                      const std::string& case_text);

/// Of the cells, on all ranks together.
Index checkpoint_bytes(Simulation& simulation, Index step);

/// A checkpoint that may be damaged. All but `read` is collective, and all ranks come to the same verdict.
class CheckpointFile {
 public:
  /// Throws an InputError if it is from a newer release.
  CheckpointFile(const std::filesystem::path& path, Ranks ranks);

  /// Empty, or what is known to be wrong with it, as in "is cut short".
  const std::string& damage() const { return damage_; }
  /// Of one that was sound when it was opened.
  const CheckpointRecord& record() const { return record_; }

  /// Both read all cells and return whether they are sound. After a failure, the simulation is in no useful
  /// state.
  bool verify();
  bool restore(Simulation& simulation);

  using Take = std::function<void(const Box&, const std::string& form, const void* bytes)>;
  /// Hands over a box of one state's cells, in stretches, and returns their share of its checksum.
  std::uint64_t read(const std::string& state, const Box& box, const Take& take) const;

  /// The same for a finer level, and for the runs that `choose` picks from those that are stored.
  using Choose = std::function<std::vector<ListedRun>(const std::vector<ListedRun>&)>;
  using TakeRuns = std::function<void(std::span<const RowRun>, const std::string& form, const void* bytes)>;
  std::uint64_t read(int level, const std::string& state, const Choose& choose, const TakeRuns& take) const;

 private:
  void read_record();
  void read_covered_cells();
  /// The cells of a group are numbered as those of a level.
  std::uint64_t read_group(const std::string& name, int level, const std::string& state, const Choose& choose,
                           const TakeRuns& take) const;
  /// `work` returns this rank's share of the checksum of the dataset at a path.
  bool read_checked(const std::string& path, const std::function<std::uint64_t()>& work);
  const CheckpointRecord::Cells& cells_at(const std::string& path) const;

  std::filesystem::path path_;
  Ranks ranks_;
  std::optional<Hdf5Node> file_;
  int version_ = 0;
  CheckpointRecord record_;
  std::string damage_;
};

}  // namespace lbm
