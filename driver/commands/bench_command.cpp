#include "driver/commands/bench_command.hpp"

#include <numbers>

#include <fmt/format.h>

#include "driver/run/log.hpp"
#include "driver/run/placement.hpp"
#include "driver/run/timing.hpp"
#include "io/text/json.hpp"
#include "solver/base/stopwatch.hpp"
#include "solver/stepping/simulation.hpp"

namespace lbm {
namespace {

/// The Taylor-Green vortex at Re 1600 in a periodic box. Real numbers cost more power than zeros do.
Setup vortex(int cells, const BenchOptions& options) {
  const auto wave = [](int axis, double amplitude) {
    return Profile{.of_space = [=](std::span<const Vec3> points) {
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
                         : std::nullopt,
          .blocks = options.blocks};
}

/// Bytes read plus bytes written per second, between buffers far larger than any cache.
double copy_rate(Device& device) {
  const Index bytes = std::min(device.free_bytes() / 4, Index{device.is_gpu() ? 8 : 1} << 30);
  const Buffer<char> from(device, bytes);
  const Buffer<char> to(device, bytes);
  return 2 * static_cast<double>(bytes) / seconds_each({}, [&](Index repeats) {
           for (Index i = 0; i < repeats; ++i) device.copy(to.data(), from.data(), bytes);
         });
}

/// The last steps that were timed, on the first rank.
Json timeline_of(const Simulation& simulation) {
  Json spans = Json::array();
  for (const StepTimer::Span& span : simulation.timer().timeline()) {
    spans.push_back({{"name", span.name}, {"begin_ms", 1e3 * span.begin}, {"end_ms", 1e3 * span.end}});
  }
  return spans;
}

void print_timeline(const Json& spans) {
  constexpr int columns = 60;
  double total = 0;
  for (const auto& span : spans) total = std::max(total, span["end_ms"].get<double>());
  for (const auto& span : spans) {
    const double begin = span["begin_ms"];
    const double end = span["end_ms"];
    const auto column = [&](double time) { return static_cast<std::size_t>(columns * time / total); };
    fmt::print("{:<16}{:8.3f} to {:8.3f} ms  {}{}\n", span["name"].get<std::string>(), begin, end,
               std::string(column(begin), ' '),
               std::string(std::max<std::size_t>(1, column(end) - column(begin)), '#'));
  }
}

}  // namespace

void run_bench(const BenchOptions& options, Ranks& ranks) {
  Diagnostics diagnostics;
  const std::unique_ptr<Device> device = open_device(options.device, ranks, diagnostics);
  const int cells = options.cells.value_or(device->is_gpu() ? 450 : 160);
  if (const auto& blocks = options.blocks) {
    const Box all{{}, *blocks};
    if (all.overlap({{}, {cells, cells, cells}}) != all || all.count() != ranks.count()) {
      throw InputError(
          fmt::format("--blocks needs three counts of up to {} whose product is the number of ranks, {}.",
                      cells, ranks.count()));
    }
  }
  if (!keep_useful_ranks(vortex(cells, options).grid(), ranks, diagnostics)) return;

  auto simulation = std::make_unique<Simulation>(vortex(cells, options), *device, ranks);
  if (const auto split = describe_split(*simulation)) diagnostics.notes.push_back(*split);
  const Storage storage = simulation->storage();
  const Index bytes_per_update = simulation->base_level().bytes_per_update();
  const double bytes_per_cell = simulation->bytes_per_cell();
  const double speed =
      mlups(std::pow(cells, 3), 1, seconds_each(ranks, [&](Index steps) { simulation->advance(steps); }));
  const Json timeline = timeline_of(*simulation);
  simulation.reset();
  ranks.agree();
  if (!ranks.is_first()) return;
  const double copy = copy_rate(*device) / 1e9;
  const double moved =
      speed * static_cast<double>(bytes_per_update) / 1e3 * device->sharing().device / ranks.count();

  if (options.json) {
    Json result{
        {"device", device->is_gpu() ? "gpu" : "cpu"},
        {"device_name", device->description()},
        {"layout", layout_name(storage)},
        {"precision", precision_name(options.precision)},
        {"general", options.general},
        {"cells", {cells, cells, cells}},
        {"ranks", ranks.count()},
        {"mlups", speed},
        {"copy_gb_per_s", copy},
        {"bytes_per_update", bytes_per_update},
        {"bytes_per_cell", bytes_per_cell},
    };
    if (options.timeline) result["timeline"] = timeline;
    fmt::print("{}", json_text(result));
    return;
  }
  Log({}, false, ranks).tell(diagnostics);
  fmt::print("{}\n", describe_device(*device, storage, options.precision));
  fmt::print("Grid:   {0} x {0} x {0} cells, periodic, {1:.1f} bytes per cell\n", cells, bytes_per_cell);
  fmt::print("Copy:   {:.1f} GB/s, read plus written\n", copy);
  fmt::print("Step:   {:.1f} MLUPS x {} bytes = {:.1f} GB/s on each device, {:.1f}% of the copy rate\n",
             speed, bytes_per_update, moved, 100 * moved / copy);
  if (options.timeline) print_timeline(timeline);
}

}  // namespace lbm
