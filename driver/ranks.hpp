#pragma once

namespace lbm {

/// This process's place among those that a launcher such as mpirun started. Without a launcher MPI is left
/// alone: starting it is slow there, and fails on machines with no ssh.
class Ranks {
 public:
  Ranks();
  Ranks(const Ranks&) = delete;
  Ranks& operator=(const Ranks&) = delete;
  ~Ranks();

  int count() const { return count_; }
  bool is_first() const { return rank_ == 0; }

 private:
  bool launched_;
  int count_ = 1;
  int rank_ = 0;
};

}  // namespace lbm
