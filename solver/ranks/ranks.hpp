#pragma once

#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "kernels/base/atomics.hpp"
#include "solver/ranks/failure.hpp"

namespace lbm {

/// The processes that share a run; copies stand for the same ones. From `agree` on, each function is
/// collective: all ranks call it, in the same order.
///
/// A rank may throw wherever it likes. Its handler calls `settle`, and the others then throw the same error
/// out of their next collective call.
class Ranks {
 public:
  /// This process alone, with no need of MPI.
  Ranks() = default;
  /// All that the launcher started. MPI must be running.
  static Ranks world();

  int rank() const { return rank_; }
  int count() const { return count_; }
  bool is_first() const { return rank_ == 0; }
  /// The MPI communicator as MPI_Comm_c2f gives it, of more than one rank.
  int communicator() const;

  /// Tells the others of a failure, and returns that of the lowest rank that has one. If they are stuck
  /// waiting for messages from this rank, it prints the failure and has MPI end them all.
  Failure settle(const Failure& failure) const;

  /// Waits for all, and throws if one has failed.
  void agree() const;

  /// The same ranks, for use on another thread.
  Ranks duplicate() const;
  /// The first `count` of them; nothing for the rest.
  std::optional<Ranks> first(int count) const;

  /// What each rank gives, one after another.
  template <class T>
  std::vector<T> gather(std::span<const T> mine) const {
    static_assert(std::is_trivially_copyable_v<T>);
    if (count_ == 1) return {mine.begin(), mine.end()};
    const std::vector<std::byte> bytes = gather_bytes(std::as_bytes(mine));
    std::vector<T> all(bytes.size() / sizeof(T));
    if (!all.empty()) std::memcpy(static_cast<void*>(all.data()), bytes.data(), bytes.size());
    return all;
  }

  /// One value from each rank.
  template <class T>
  std::vector<T> each(const T& mine) const {
    return gather(std::span(&mine, 1));
  }

  /// What any rank has.
  std::set<Index> united(const std::set<Index>& mine) const {
    const std::vector<Index> all = gather<Index>(std::vector(mine.begin(), mine.end()));
    return {all.begin(), all.end()};
  }

  /// The text of the lowest rank whose text is not empty.
  std::string first_text(const std::string& mine) const;

  /// Replaces values by their sums over the ranks. They must consist of 64-bit integers, as ExactSums do.
  template <class T>
  void add_up(std::span<T> values) const {
    static_assert(sizeof(T) % sizeof(Word) == 0);
    add_up_words(values.data(), static_cast<Index>(values.size_bytes() / sizeof(Word)));
  }

  template <class T>
  T sum(T value) const {
    add_up(std::span(&value, 1));
    return value;
  }

  double greatest(double value) const;
  double least(double value) const { return -greatest(-value); }
  bool any(bool value) const { return greatest(value ? 1 : 0) > 0; }

 private:
  struct Shared;

  explicit Ranks(std::shared_ptr<Shared> shared);
  std::vector<std::byte> gather_bytes(std::span<const std::byte> mine) const;
  void add_up_words(void* words, Index count) const;

  std::shared_ptr<Shared> shared_;
  int rank_ = 0;
  int count_ = 1;
};

}  // namespace lbm
