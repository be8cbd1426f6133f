#include "driver/bench_command.hpp"

#include <numbers>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "driver/device_choice.hpp"
#include "driver/stopwatch.hpp"
#include "solver/simulation.hpp"

namespace lbm {
namespace {

/// The Taylor-Green vortex at Re 1600 in a periodic box. Real numbers cost more power than zeros do.
Setup vortex(int cells, const BenchOptions& options) {
  const auto wave = [](int axis, double amplitude) {
    return Profile{.function = [=](std::span<const Vec3> points) {
      std::vector<double> values;
      for (const Vec3& p : points)
        values.push_back(amplitude * std::sin(p[axis]) * std::cos(p[1 - axis]) * std::cos(p[2]));
      return values;
    }};
  };
  return {.fluid = {1, 1.0 / 1600},
          .domain = {.cell_size = 2 * std::numbers::pi / cells,
                     .cells = {cells, cells, cells},
                     .periodic = {true, true, true}},
          .initial = {.velocity = {wave(0, 1), wave(1, -1), {}}},
          .time = {.steps = 0},
          .precision = options.precision,
          .layout = options.layout,
          .sources = options.general
                         ? std::optional(Sources{wave(0, 1e-4), {wave(0, 1e-2), wave(1, -1e-2), {}}})
                         : std::nullopt};
}

/// The median time for one repeat of `work(repeats)`, over five rounds of about 0.3 s after warming up.
double seconds_each(const std::function<void(Index)>& work) {
  const auto time = [&](Index repeats) {
    const Stopwatch stopwatch;
    work(repeats);
    return stopwatch.seconds();
  };
  constexpr double round_seconds = 0.3;
  Index repeats = 2;
  while (time(repeats) < round_seconds / 1.5) repeats *= 2;
  std::array<double, 5> rounds{};
  for (double& seconds : rounds) seconds = time(repeats) / static_cast<double>(repeats);
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

/// Bytes read plus bytes written per second, between buffers far larger than any cache.
double copy_rate(Device& device) {
  const Index bytes = std::min(device.free_bytes() / 4, Index{device.is_gpu() ? 8 : 1} << 30);
  const Buffer<char> from(device, bytes);
  const Buffer<char> to(device, bytes);
  return 2 * static_cast<double>(bytes) / seconds_each([&](Index repeats) {
           for (Index i = 0; i < repeats; ++i) device.copy(to.data(), from.data(), bytes);
         });
}

}  // namespace

void run_bench(const BenchOptions& options) {
  std::vector<std::string> notes;
  const std::unique_ptr<Device> device = open_device(options.device, notes);
  const int cells = options.cells.value_or(device->is_gpu() ? 450 : 160);
  auto simulation = std::make_unique<Simulation>(vortex(cells, options), *device);
  const Storage storage = simulation->storage();
  const Index bytes_per_update = simulation->flow().bytes_per_update();
  const double bytes_per_cell = simulation->bytes_per_cell();
  const double speed =
      mlups(std::pow(cells, 3), 1, seconds_each([&](Index steps) { simulation->advance(steps); }));
  simulation.reset();
  const double copy = copy_rate(*device) / 1e9;
  const double moved = speed * static_cast<double>(bytes_per_update) / 1e3;

  if (options.json) {
    const nlohmann::ordered_json result{
        {"device", device->is_gpu() ? "gpu" : "cpu"},
        {"device_name", device->description()},
        {"layout", layout_name(storage)},
        {"precision", precision_name(options.precision)},
        {"general", options.general},
        {"cells", {cells, cells, cells}},
        {"mlups", speed},
        {"copy_gb_per_s", copy},
        {"bytes_per_update", bytes_per_update},
        {"bytes_per_cell", bytes_per_cell},
    };
    fmt::print("{}\n", result.dump(2));
    return;
  }
  for (const std::string& note : notes) fmt::print("{}\n", note);
  fmt::print("Device: {}, {} layout, {} precision\n", device->description(), layout_name(storage),
             precision_name(options.precision));
  fmt::print("Grid:   {0} x {0} x {0} cells, periodic, {1:.1f} bytes per cell\n", cells, bytes_per_cell);
  fmt::print("Copy:   {:.1f} GB/s, read plus written\n", copy);
  fmt::print("Step:   {:.1f} MLUPS x {} bytes = {:.1f} GB/s, {:.1f}% of the copy rate\n", speed,
             bytes_per_update, moved, 100 * moved / copy);
}

}  // namespace lbm
