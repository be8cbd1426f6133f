#include "driver/commands/run_pool.hpp"

#include <csignal>
#include <sstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <omp.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "driver/run/signals.hpp"
#include "solver/device/device.hpp"

namespace lbm {
namespace {

std::vector<std::string> names_of_gpus() {
  const char* const visible = std::getenv("CUDA_VISIBLE_DEVICES");
  std::istringstream listed(visible == nullptr ? "" : visible);
  std::vector<std::string> names(gpu_count());
  for (std::size_t n = 0; n < names.size(); ++n) {
    if (!std::getline(listed, names[n], ',')) names[n] = std::to_string(n);
  }
  return names;
}

/// That of this process, but for some settings.
std::vector<std::string> environment_with(std::vector<std::string> settings) {
  const std::size_t given = settings.size();
  for (char** each = environ; *each != nullptr; ++each) {
    const std::string_view own = *each;
    const auto replaces = [&](const std::string& setting) {
      return setting.starts_with(own.substr(0, own.find('=') + 1));
    };
    if (std::ranges::none_of(std::span(settings).first(given), replaces)) settings.emplace_back(own);
  }
  return settings;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

RunPool::RunPool(bool uses_gpus) {
  // Whatever launched this process has not launched its runs.
  const std::string alone = "LBM_SEPARATE_RUNS=1";
  const std::vector<std::string> gpus = uses_gpus ? names_of_gpus() : std::vector<std::string>{};
  for (const std::string& gpu : gpus) {
    const int threads = std::max(1, omp_get_max_threads() / static_cast<int>(gpus.size()));
    seats_.push_back(
        environment_with({alone, "CUDA_VISIBLE_DEVICES=" + gpu, fmt::format("OMP_NUM_THREADS={}", threads)}));
  }
  if (seats_.empty()) seats_.push_back(environment_with({alone}));
}

RunPool::~RunPool() {
  stop_all();
  for (const Child& child : children_) {
    close(child.output);
    waitpid(child.process, nullptr, 0);
  }
}

void RunPool::stop_all() {
  // Ctrl-C has reached them too, and a second one would kill them.
  for (const Child& child : children_) {
    if (!has_stopped_) kill(child.process, SIGUSR1);
  }
  has_stopped_ = true;
}

bool RunPool::wait_for_seat() {
  while (std::ssize(children_) == size()) listen();
  return stop_signal() == 0;
}

void RunPool::wait_for_all() {
  while (!children_.empty()) listen();
}

void RunPool::start(Job job) {
  int seat = 0;
  while (std::ranges::count(children_, seat, &Child::seat) > 0) ++seat;
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, ends[1], stream);
  job.arguments.insert(job.arguments.begin(), "lbm");
  pid_t process = 0;
  const int failure = posix_spawn(&process, "/proc/self/exe", &actions, nullptr,
                                  pointers_to(job.arguments).data(), pointers_to(seats_[seat]).data());
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (failure != 0)
    throw ResourceError("Cannot start a run: " + std::generic_category().message(failure) + ".");
  children_.push_back({std::move(job), seat, process, ends[0]});
}

void RunPool::listen() {
  if (stop_signal() != 0) stop_all();
  std::vector<pollfd> outputs;
  for (const Child& child : children_) outputs.push_back({child.output, POLLIN, 0});
  constexpr int milliseconds = 200;
  poll(outputs.data(), outputs.size(), milliseconds);
  auto next = children_.begin();
  for (const pollfd& output : outputs) {
    const auto child = next++;
    if (output.revents == 0) continue;
    std::array<char, 4096> bytes{};
    const ssize_t count = ::read(output.fd, bytes.data(), bytes.size());
    for (const char letter : std::span(bytes).first(std::max<ssize_t>(count, 0))) {
      if (letter == '\n') {
        child->job.listen(std::exchange(child->line, ""));
      } else {
        child->line += letter;
      }
    }
    if (count > 0) continue;
    int status = 0;
    close(output.fd);
    waitpid(child->process, &status, 0);
    const std::function<void(int)> finish = std::move(child->job.finish);
    children_.erase(child);
    finish(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
  }
}

}  // namespace lbm
