#include "driver/run/placement.hpp"

#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <omp.h>
#include <sched.h>
#include <unistd.h>

#include "solver/base/text.hpp"

namespace lbm {
namespace {

struct Seat {
  std::array<char, 128> host{};
  cpu_set_t cores{};
};

using Name = std::array<char, 128>;

Name name_of(const std::string& text) {
  Name name{};
  text.copy(name.data(), name.size() - 1);
  return name;
}

Seat own_seat() {
  Seat seat;
  gethostname(seat.host.data(), seat.host.size() - 1);
  sched_getaffinity(0, sizeof seat.cores, &seat.cores);
  return seat;
}

void divide_cores(const Seat& mine, const std::vector<Seat>& seats, Diagnostics& diagnostics) {
  int rivals = 0;
  cpu_set_t in_use{};
  for (const Seat& seat : seats) {
    if (seat.host != mine.host) continue;
    cpu_set_t common;
    CPU_AND(&common, &seat.cores, &mine.cores);
    CPU_OR(&in_use, &in_use, &seat.cores);
    rivals += CPU_COUNT(&common) > 0 ? 1 : 0;
  }
  if (std::getenv("OMP_NUM_THREADS") == nullptr)
    omp_set_num_threads(std::max(1, omp_get_num_procs() / std::max(rivals, 1)));
  const long installed = sysconf(_SC_NPROCESSORS_ONLN);
  if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr && omp_get_num_procs() <= 2 &&
      CPU_COUNT(&in_use) < installed) {
    diagnostics.notes.push_back(
        fmt::format("Cores: the ranks are bound to {} of this machine's {}. `mpirun --bind-to none` lets "
                    "them use more.",
                    CPU_COUNT(&in_use), installed));
  }
}

std::unique_ptr<Device> open_same_kind(DeviceChoice choice, int place_on_host, const Ranks& ranks,
                                       Diagnostics& diagnostics) {
  if (choice == DeviceChoice::cpu) return open_cpu();
  std::unique_ptr<Device> gpu;
  std::string obstacle;
  try {
    gpu = open_gpu(place_on_host);
  } catch (const ResourceError& error) {
    obstacle = ranks.is_first() ? error.what() : fmt::format("Rank {}: {}", ranks.rank(), error.what());
  }
  obstacle = ranks.first_text(obstacle);
  if (obstacle.empty()) return gpu;
  if (choice == DeviceChoice::gpu)
    throw ResourceError(obstacle + " To run here all the same, ask for the device `cpu`.");
  diagnostics.notes.push_back(obstacle);
  return open_cpu();
}

/// Says which ranks have which device, and returns how many share this rank's.
int report_devices(const Device& device, const std::vector<Seat>& seats, const Ranks& ranks,
                   Diagnostics& diagnostics) {
  const std::vector<Name> names = ranks.each(name_of(device.identity()));
  std::map<std::string, std::vector<int>> users;
  const auto place_of = [&](int rank) {
    return fmt::format("{} on {}", names[rank].data(), seats[rank].host.data());
  };
  for (int rank = 0; rank < ranks.count(); ++rank) users[place_of(rank)].push_back(rank);
  std::size_t most_users = 0;
  for (int rank = 0; rank < ranks.count() && ranks.count() > 1; ++rank) {
    const std::vector<int>& sharing = users[place_of(rank)];
    most_users = std::max(most_users, sharing.size());
    if (sharing.front() != rank) continue;
    diagnostics.notes.push_back(fmt::format("Rank{} {}: {}", sharing.size() > 1 ? "s" : "",
                                            fmt::join(sharing, ", "), place_of(rank)));
  }
  if (device.is_gpu() && most_users > 1) {
    diagnostics.warnings.push_back(
        fmt::format("{} ranks share one GPU, which is slower than one rank on it. Start as many ranks "
                    "on each machine as it has GPUs.",
                    most_users));
  }
  return static_cast<int>(users[place_of(ranks.rank())].size());
}

}  // namespace

int useful_ranks(const Grid& grid, int rank_count, Diagnostics& diagnostics) {
  const int useful = Partition(grid.cells, choose_blocks(grid, rank_count)).count();
  if (useful < rank_count)
    diagnostics.warnings.push_back(fmt::format(
        "This grid cannot be cut into {} blocks, so only {} ranks take part.", rank_count, useful));
  return useful;
}

bool keep_useful_ranks(const Grid& grid, Ranks& ranks, Diagnostics& diagnostics) {
  const int useful = useful_ranks(grid, ranks.count(), diagnostics);
  if (useful == ranks.count()) return true;
  const std::optional<Ranks> kept = ranks.first(useful);
  ranks = kept.value_or(Ranks());
  return kept.has_value();
}

std::unique_ptr<Device> open_device(DeviceChoice choice, const Ranks& ranks, Diagnostics& diagnostics) {
  const std::vector<Seat> seats = ranks.each(own_seat());
  const Seat& mine = seats[ranks.rank()];
  const auto neighbours_below = [&](int rank) {
    return static_cast<int>(std::count_if(seats.begin(), seats.begin() + rank,
                                          [&](const Seat& seat) { return seat.host == mine.host; }));
  };
  divide_cores(mine, seats, diagnostics);
  std::unique_ptr<Device> device = open_same_kind(choice, neighbours_below(ranks.rank()), ranks, diagnostics);
  device->share({report_devices(*device, seats, ranks, diagnostics), neighbours_below(ranks.count())});
  return device;
}

std::string describe_device(const Device& device, Storage storage, Precision precision) {
  return fmt::format("Device: {}, {} layout, {} precision", device.description(), layout_name(storage),
                     precision_name(precision));
}

std::optional<std::string> describe_split(const Simulation& simulation) {
  const GhostExchange* exchange = simulation.base_level().fields().halo(flow_field);
  if (exchange == nullptr) return std::nullopt;
  constexpr std::array routes{
      "from host memory", "straight from GPU memory, by CUDA-aware MPI",
      "staged through page-locked host memory, as MPI is not CUDA-aware", "from GPU to GPU, by CUDA IPC",
      "from GPU to GPU where CUDA IPC reaches, and else staged through page-locked host memory"};
  const double most_bytes = simulation.ranks().greatest(static_cast<double>(exchange->bytes_sent()));
  return fmt::format("Exchange: {} blocks, which each send up to {} a step, {}",
                     fmt::join(simulation.block().partition.blocks(), " x "), bytes_text(most_bytes),
                     routes[static_cast<std::size_t>(exchange->route())]);
}

std::string describe_level(int level, double cell_size, double cells, double time_share) {
  return fmt::format("Level {}: {:.0f} cells of {:.6g} m, about {:g}% of the time", level, cells, cell_size,
                     std::round(1000 * time_share) / 10);
}

}  // namespace lbm
