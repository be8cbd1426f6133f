#include "solver/device/host_memory.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

#include <sys/resource.h>
#include <unistd.h>

namespace lbm {
namespace {

/// The number that follows `label` at the start of a line of a kernel's status file.
std::optional<Index> number_in(const std::filesystem::path& file, const std::string& label = "") {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    Index value = 0;
    if (line.starts_with(label) && std::istringstream(line.substr(label.size())) >> value) return value;
  }
  return std::nullopt;
}

/// Any control group from this process's own up to the root may set a limit. Cached files do not count
/// against it, as the kernel drops them when it must.
Index within_control_groups(Index free) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find(":/") + 1);; group = group.parent_path()) {
      const std::filesystem::path folder = root / group.relative_path();
      if (const auto limit = number_in(folder / (unified ? "memory.max" : "memory.limit_in_bytes"))) {
        const auto used = number_in(folder / "memory.stat", unified ? "anon " : "total_rss ");
        free = std::min(free, *limit - used.value_or(0));
      }
      if (!group.has_relative_path()) break;
    }
  }
  return free;
}

}  // namespace

Index free_host_bytes() {
  constexpr Index kibibyte = 1024;
  const Index installed = Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
  Index free = number_in("/proc/meminfo", "MemAvailable:").value_or(installed / kibibyte) * kibibyte;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
    const Index mapped = number_in("/proc/self/status", "VmSize:").value_or(0) * kibibyte;
    free = std::min(free, static_cast<Index>(limit.rlim_cur) - mapped);
  }
  return std::max<Index>(0, within_control_groups(free));
}

}  // namespace lbm
