#pragma once

#include <functional>
#include <list>
#include <string>
#include <vector>

#include <sys/types.h>

namespace lbm {

/// Runs of this program, each a process of its own so that no fault in one ends the others. There is one at a
/// time for each GPU.
class RunPool {
 public:
  struct Job {
    std::vector<std::string> arguments;
    /// Gets each line that it prints.
    std::function<void(const std::string&)> listen;
    /// Gets its exit code, or 128 and the signal that killed it.
    std::function<void(int)> finish;
  };

  explicit RunPool(bool uses_gpus);
  RunPool(const RunPool&) = delete;
  RunPool& operator=(const RunPool&) = delete;
  /// Stops those that are left, at a checkpoint.
  ~RunPool();

  int size() const { return static_cast<int>(seats_.size()); }
  /// Returns false, with no seat free, if this process has been asked to stop. It passes that on.
  bool wait_for_seat();
  void start(Job job);
  void wait_for_all();

 private:
  struct Child {
    Job job;
    int seat;
    pid_t process;
    int output;
    std::string line;
  };

  void listen();
  void stop_all();

  /// For each, the environment of a run.
  std::vector<std::vector<std::string>> seats_;
  std::list<Child> children_;
  bool has_stopped_ = false;
};

}  // namespace lbm
