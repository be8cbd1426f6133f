#include "io/checkpoints/checkpoint_file.hpp"
#include "io/earlier_run/flow_image.hpp"

namespace lbm {

FlowImage read_checkpoint_image(const std::filesystem::path& file, const Wanted& wanted, const Ranks& ranks) {
  CheckpointFile checkpoint(file, ranks);
  if (!checkpoint.verify()) throw InputError("it " + checkpoint.damage());
  const CheckpointRecord& record = checkpoint.record();
  const Units units = record.units();
  FlowImage image{.domain = record.domain};
  image.hold(wanted.region);
  // A cell's momentum lags the air by half a step's acceleration.
  const Vec3 lag = units.time / 2 * record.domain.acceleration;
  checkpoint.read(flow_state, image.held, [&](const Box& box, const std::string& form, const void* bytes) {
    const Index first = image.held.number(box.begin);
    const Index cell_bytes = bytes_of_form(form);
#pragma omp parallel for
    for (Index i = first; i < first + box.count(); ++i) {
      const std::optional<Sample> sample =
          sample_of(form, static_cast<const char*>(bytes) + (i - first) * cell_bytes);
      image.solid[i] = sample ? 0 : 1;
      if (!sample) continue;
      const Vec3 velocity = record.domain.frame.vector_to_map(units.speed() * sample->velocity + lag);
      std::copy(velocity.begin(), velocity.end(), &image.velocity[3 * i]);
      image.pressure[i] = static_cast<float>(units.pressure() * sample->pressure);
    }
  });
  for (const std::string& name : wanted.scalars) {
    const std::optional<double> zero = zero_of_scalar(record.values, name);
    if (!zero) continue;
    std::vector<float>& values = image.scalars[name];
    checkpoint.read(
        scalar_state(name), image.held, [&](const Box& box, const std::string& form, const void* bytes) {
          const Index per_cell = bytes_of_form(form) / Index{sizeof(float)};
          for (Index i = 0; i < box.count(); ++i)
            values.push_back(static_cast<float>(*zero + static_cast<const float*>(bytes)[per_cell * i]));
        });
  }
  return image;
}

}  // namespace lbm
