#pragma once

#include <functional>

#include "io/files/disk.hpp"
#include "io/results/seal.hpp"

namespace lbm {

/// A file of the results that grows as the run goes on, and keeps the folder's list informed.
class GrowingResult {
 public:
  /// Takes a seal, or nothing when the file is about to grow beyond the last.
  using Inform = std::function<void(const std::optional<Seal>&)>;

  /// One that drops its text.
  GrowingResult() = default;
  GrowingResult(const std::filesystem::path& file, Inform inform);

  /// The text stays without a seal until the next `sync`, so that the list does not grow with it.
  void append(const std::string& text);
  void append_sealed(const std::string& text);
  void sync();

 private:
  Inform inform_ = [](const std::optional<Seal>& /*seal*/) {};
  Seal seal_;
  GrowingFile file_;
  bool is_sealed_ = true;
};

}  // namespace lbm
