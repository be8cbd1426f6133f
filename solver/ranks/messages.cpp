#include "solver/ranks/messages.hpp"

#include <mpi.h>

namespace lbm {
namespace {

/// MPI counts in int.
constexpr Index most_bytes = Index{1} << 30;

}  // namespace

struct Messages::Requests : std::vector<MPI_Request> {};

Messages::Messages(Ranks ranks) : ranks_(std::move(ranks)), requests_(std::make_unique<Requests>()) {}

Messages::~Messages() = default;

void Messages::send(int rank, int tag, const void* data, Index bytes) {
  for (Index done = 0; done < bytes; done += most_bytes) {
    MPI_Isend(static_cast<const char*>(data) + done, static_cast<int>(lesser(most_bytes, bytes - done)),
              MPI_BYTE, rank, tag, MPI_Comm_f2c(ranks_.communicator()), &requests_->emplace_back());
  }
}

void Messages::receive(int rank, int tag, void* data, Index bytes) {
  for (Index done = 0; done < bytes; done += most_bytes) {
    MPI_Irecv(static_cast<char*>(data) + done, static_cast<int>(lesser(most_bytes, bytes - done)), MPI_BYTE,
              rank, tag, MPI_Comm_f2c(ranks_.communicator()), &requests_->emplace_back());
  }
}

void Messages::add_up(void* words, Index bytes) {
  MPI_Iallreduce(MPI_IN_PLACE, words, static_cast<int>(bytes / sizeof(Word)), MPI_UINT64_T, MPI_SUM,
                 MPI_Comm_f2c(ranks_.communicator()), &requests_->emplace_back());
}

void Messages::nudge() {
  if (requests_->empty()) return;
  int are_done = 0;
  MPI_Testall(static_cast<int>(requests_->size()), requests_->data(), &are_done, MPI_STATUSES_IGNORE);
}

void Messages::wait() {
  if (requests_->empty()) return;
  MPI_Waitall(static_cast<int>(requests_->size()), requests_->data(), MPI_STATUSES_IGNORE);
  requests_->clear();
}

}  // namespace lbm
