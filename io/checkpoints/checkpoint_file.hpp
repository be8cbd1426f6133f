// A checkpoint is an HDF5 file: a record in JSON, and each state's cells in the whole grid's order.
#pragma once

#include "io/checkpoints/checkpoint_record.hpp"
#include "io/hdf5/hdf5_node.hpp"

namespace lbm {

inline constexpr int checkpoint_format_version = 1;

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

 private:
  void read_record();
  bool read_checked(const std::string& state, const Box& box, const Take& take);

  std::filesystem::path path_;
  Ranks ranks_;
  std::optional<Hdf5Node> file_;
  int version_ = 0;
  CheckpointRecord record_;
  std::string damage_;
};

}  // namespace lbm
