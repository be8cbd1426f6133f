#include <cstdlib>
#include <cstring>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <sys/mman.h>

#include "kernels/base/errors.hpp"
#include "kernels/cpu/machine.hpp"
#include "solver/base/stopwatch.hpp"
#include "solver/base/text.hpp"
#include "solver/device/device.hpp"
#include "solver/device/host_memory.hpp"

namespace lbm {
namespace {

struct InstructionSet {
  std::string name;
  const KernelsByStorage* kernels;
};

std::vector<InstructionSet> usable_instruction_sets() {
  std::vector<InstructionSet> sets{{"baseline", &baseline::kernels}};
#if defined(__x86_64__)
  if (!(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))) {
    return sets;
  }
  sets.push_back({"avx2", &avx2::kernels});
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl")) {
    sets.push_back({"avx512", &avx512::kernels});
  }
#endif
  return sets;
}

/// Calls `work(first, count)` with an even share of the bytes on each thread.
template <class Work>
void share_bytes(Index bytes, const Work& work) {
  constexpr Index worth_threads = Index{1} << 20;
#pragma omp parallel if (bytes > worth_threads)
  {
    const Index first = bytes * omp_get_thread_num() / omp_get_num_threads();
    const Index end = bytes * (omp_get_thread_num() + 1) / omp_get_num_threads();
    if (end > first) work(first, end - first);
  }
}

class CpuMarker final : public Marker {
 public:
  void set() override { since_set_ = {}; }
  void wait() const override {}
  double seconds_since(const Marker& earlier) const override {
    return since_set_.seconds_after(static_cast<const CpuMarker&>(earlier).since_set_);
  }

 private:
  Stopwatch since_set_;
};

class CpuDevice final : public Device {
 public:
  explicit CpuDevice(InstructionSet set) : set_(std::move(set)) {}

  bool is_gpu() const override { return false; }

  std::string description() const override {
    return fmt::format("CPU ({} thread{}, {})", threads_, threads_ == 1 ? "" : "s", set_.name);
  }

  std::string identity() const override { return "the CPU"; }
  Index free_bytes() const override { return free_host_bytes(); }
  void adopt_thread() const override {}

  Memory allocate(Index bytes) override {
    // Huge pages spare a sweep's many streams most of their misses in the address translation cache.
    constexpr Index huge_page = Index{2} << 20;
    constexpr Index cache_line = 64;
    const Index alignment = bytes >= huge_page ? huge_page : cache_line;
    const Index size = round_up(std::max<Index>(bytes, 1), alignment);
    Memory memory(std::aligned_alloc(alignment, size), &std::free);
    if (!memory) {
      throw ResourceError(fmt::format("The system refused {} of memory. Take larger cells, or free some.",
                                      bytes_text(static_cast<double>(bytes))));
    }
    if (alignment == huge_page) static_cast<void>(madvise(memory.get(), size, MADV_HUGEPAGE));  // only a hint
    clear(memory.get(), bytes);
    return memory;
  }

  Memory allocate_staging(Index bytes) override { return allocate(bytes); }

  void copy_aside(void* to, const void* from, Index bytes) override { copy_later(to, from, bytes); }

  void copy_later(void* to, const void* from, Index bytes) override {
    share_bytes(bytes, [&](Index first, Index count) {
      std::memcpy(static_cast<char*>(to) + first, static_cast<const char*>(from) + first, count);
    });
  }

  void clear(void* memory, Index bytes) override {
    share_bytes(bytes,
                [&](Index first, Index count) { std::memset(static_cast<char*>(memory) + first, 0, count); });
  }

  const KernelsByStorage& kernels() const override { return *set_.kernels; }
  Queue queue() const override { return {.threads = threads_}; }
  std::function<void()> record(const std::function<void()>& launches) override { return launches; }
  void wait() override {}
  std::unique_ptr<Marker> make_marker() override { return std::make_unique<CpuMarker>(); }

 private:
  InstructionSet set_;
  int threads_ = omp_get_max_threads();
};

}  // namespace

std::unique_ptr<Device> open_cpu(const std::optional<std::string>& instruction_set) {
  const std::vector<InstructionSet> sets = usable_instruction_sets();
  for (const InstructionSet& set : sets) {
    if (set.name == instruction_set.value_or(sets.back().name)) return std::make_unique<CpuDevice>(set);
  }
  std::vector<std::string> names;
  for (const InstructionSet& set : sets) names.push_back(set.name);
  throw InputError(fmt::format("This processor cannot run the instruction set '{}'. Use one of: {}.",
                               instruction_set.value_or(""), fmt::join(names, ", ")));
}

}  // namespace lbm
