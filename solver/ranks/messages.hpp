#pragma once

#include "solver/ranks/ranks.hpp"

namespace lbm {

/// Messages under way between ranks. Their memory must stay as it is until `wait` has returned.
class Messages {
 public:
  explicit Messages(Ranks ranks);
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages();

  void send(int rank, int tag, const void* data, Index bytes);
  void receive(int rank, int tag, void* data, Index bytes);
  /// As Ranks::add_up.
  void add_up(void* words, Index bytes);

  /// MPI moves messages on only while it is called.
  void nudge();
  void wait();

 private:
  struct Requests;

  Ranks ranks_;
  std::unique_ptr<Requests> requests_;
};

}  // namespace lbm
