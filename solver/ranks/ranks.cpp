// MPI's default error handler ends the job with a message of its own, so no call here returns a failure.
#include "solver/ranks/ranks.hpp"

#include <algorithm>
#include <numeric>
#include <thread>

#include <mpi.h>

#include "kernels/base/errors.hpp"
#include "solver/base/stopwatch.hpp"

namespace lbm {
namespace {

void broadcast(std::string& text, int from, MPI_Comm communicator) {
  int size = static_cast<int>(text.size());
  MPI_Bcast(&size, 1, MPI_INT, from, communicator);
  text.resize(size);
  MPI_Bcast(text.data(), size, MPI_CHAR, from, communicator);
}

}  // namespace

struct Ranks::Shared {
  MPI_Comm data;
  /// For `agree` and `settle` alone, which must not meet another collective call.
  MPI_Comm agreement = MPI_COMM_NULL;
  std::optional<Failure> settled;
  int lowest_failed = 0;

  explicit Shared(MPI_Comm owned) : data(owned) { MPI_Comm_dup(data, &agreement); }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;
  ~Shared() {
    MPI_Comm_free(&agreement);
    MPI_Comm_free(&data);
  }

  MPI_Request vote(int rank_if_failed) {
    lowest_failed = rank_if_failed;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Iallreduce(MPI_IN_PLACE, &lowest_failed, 1, MPI_INT, MPI_MIN, agreement, &request);
    return request;
  }

  void share(Failure failure) {
    MPI_Bcast(&failure.kind, 1, MPI_INT, lowest_failed, agreement);
    broadcast(failure.message, lowest_failed, agreement);
    settled = std::move(failure);
  }
};

Ranks::Ranks(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {
  MPI_Comm_rank(shared_->data, &rank_);
  MPI_Comm_size(shared_->data, &count_);
}

Ranks Ranks::world() {
  MPI_Comm copy = MPI_COMM_NULL;
  MPI_Comm_dup(MPI_COMM_WORLD, &copy);
  return Ranks(std::make_shared<Shared>(copy));
}

int Ranks::communicator() const { return MPI_Comm_c2f(shared_->data); }

Failure Ranks::settle(const Failure& failure) const {
  if (count_ == 1) return failure;
  if (!shared_->settled) {
    // Lower ranks give up sooner, so that only one message appears.
    const double patience = 10 + 10.0 * rank_ / count_;
    MPI_Request request = shared_->vote(rank_);
    const Stopwatch waiting;
    for (int is_done = 0; is_done == 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      if (waiting.seconds() < patience) continue;
      failure.print();
      MPI_Abort(MPI_COMM_WORLD, static_cast<int>(failure.kind));
    }
    shared_->share(failure);
  }
  return shared_->settled.value_or(failure);
}

void Ranks::agree() const {
  if (count_ == 1) return;
  if (!shared_->settled) {
    MPI_Request request = shared_->vote(count_);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (shared_->lowest_failed < count_) shared_->share({});
  }
  if (const std::optional<Failure>& failure = shared_->settled) failure->raise();
}

Ranks Ranks::duplicate() const { return first(count_).value_or(Ranks()); }

std::optional<Ranks> Ranks::first(int count) const {
  if (count_ == 1) return *this;
  agree();
  MPI_Comm some = MPI_COMM_NULL;
  MPI_Comm_split(shared_->data, rank_ < count ? 0 : MPI_UNDEFINED, rank_, &some);
  if (some == MPI_COMM_NULL) return std::nullopt;
  return Ranks(std::make_shared<Shared>(some));
}

std::vector<std::byte> Ranks::gather_bytes(std::span<const std::byte> mine) const {
  if (count_ == 1) return {mine.begin(), mine.end()};
  // MPI counts in int.
  if (sum(std::ssize(mine)) > std::numeric_limits<int>::max())
    throw ResourceError(
        "A plane or a surface has more than 2 GB of values, which is too much to gather. Leave that output "
        "out.");
  const int size = static_cast<int>(mine.size());
  std::vector<int> sizes(count_);
  MPI_Allgather(&size, 1, MPI_INT, sizes.data(), 1, MPI_INT, shared_->data);
  std::vector<int> starts(count_);
  std::exclusive_scan(sizes.begin(), sizes.end(), starts.begin(), 0);
  std::vector<std::byte> all(starts.back() + sizes.back());
  MPI_Allgatherv(mine.data(), size, MPI_BYTE, all.data(), sizes.data(), starts.data(), MPI_BYTE,
                 shared_->data);
  return all;
}

std::string Ranks::first_text(const std::string& mine) const {
  const int from = static_cast<int>(least(mine.empty() ? count_ : rank_));
  std::string text = mine;
  if (count_ > 1 && from < count_) broadcast(text, from, shared_->data);
  return text;
}

void Ranks::add_up_words(void* words, Index count) const {
  if (count_ == 1) return;
  agree();
  MPI_Allreduce(MPI_IN_PLACE, words, static_cast<int>(count), MPI_UINT64_T, MPI_SUM, shared_->data);
}

double Ranks::greatest(double value) const {
  if (count_ == 1) return value;
  agree();
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, shared_->data);
  return value;
}

}  // namespace lbm
