#include "io/checkpoints/checkpoint_file.hpp"
#include "io/earlier_run/stored_flow.hpp"
#include "solver/scalars/transport.hpp"

namespace lbm {

namespace {

/// Takes so many cells of a flow's state, from a place in the arrays on.
void take_flow_cells(StoredFlow& flow, const CheckpointRecord& record, int level, Index first, Index count,
                     const std::string& form, const void* bytes) {
  const Units units = record.units().on_level(level, 1);
  // A cell's momentum lags the air by half a step's acceleration.
  const Vec3 lag = units.time / 2 * record.domain.acceleration;
  const Index cell_bytes = bytes_of_form(form);
#pragma omp parallel for
  for (Index i = first; i < first + count; ++i) {
    const std::optional<Sample> sample =
        sample_of(form, static_cast<const char*>(bytes) + (i - first) * cell_bytes);
    // A finer level lists only air.
    flow.solid[i] = sample || level > 0 ? 0 : 1;
    if (!sample) continue;
    const Vec3 velocity = record.domain.frame.vector_to_map(units.speed() * sample->velocity + lag);
    std::copy(velocity.begin(), velocity.end(), &flow.velocity[3 * i]);
    flow.pressure[i] = static_cast<float>(units.pressure() * sample->pressure);
  }
}

}  // namespace

StoredFlow read_checkpoint_flow(const std::filesystem::path& file, const Wanted& wanted, const Ranks& ranks) {
  CheckpointFile checkpoint(file, ranks);
  if (!checkpoint.verify()) throw InputError("it " + checkpoint.damage());
  const CheckpointRecord& record = checkpoint.record();
  StoredFlow flow{.domain = record.domain, .ambient_pressure = ambient_pressure(record.values)};
  flow.hold(wanted.region);
  Index done = 0;
  for (int level = 0; level <= std::ssize(record.covered_cells); ++level) {
    std::optional<std::vector<ListedRun>> runs;
    const auto choose = [&](const std::vector<ListedRun>& stored) {
      return runs ? *runs : runs.emplace(flow.hold(wanted.region, stored));
    };
    const auto read =
        [&](const std::string& state,
            const std::function<void(Index count, const std::string& form, const void*)>& take) {
          if (level == 0)
            return checkpoint.read(state, flow.held,
                                   [&](const Box& box, const std::string& form, const void* bytes) {
                                     take(box.count(), form, bytes);
                                   });
          return checkpoint.read(
              level, state, choose,
              [&](std::span<const RowRun> some, const std::string& form, const void* bytes) {
                take(CellSet({some.begin(), some.end()}).count(), form, bytes);
              });
        };
    read(flow_field, [&](Index count, const std::string& form, const void* bytes) {
      take_flow_cells(flow, record, level, std::exchange(done, done + count), count, form, bytes);
    });
    for (const std::string& name : wanted.scalars) {
      const std::optional<double> zero = zero_of_scalar(record.values, name);
      if (!zero) continue;
      std::vector<float>& values = flow.scalars[name];
      read(scalar_dataset(name), [&](Index count, const std::string& form, const void* bytes) {
        const Index per_cell = bytes_of_form(form) / Index{sizeof(float)};
        for (Index i = 0; i < count; ++i)
          values.push_back(static_cast<float>(*zero + static_cast<const float*>(bytes)[per_cell * i]));
      });
    }
  }
  flow.sort_listed();
  return flow;
}

}  // namespace lbm
