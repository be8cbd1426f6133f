#include "solver/monitors/comfort_fields.hpp"

#include "solver/monitors/scalar_books.hpp"
#include "solver/parallel.hpp"

namespace lbm {
namespace {

template <class Real>
std::vector<float> read_speeds(Simulation& simulation, const Selection& selection, FieldKind kind) {
  std::vector<Real> values(selection.count);
  simulation.flow().read_image(selection, kind, simulation.units(), values.data());
  return {values.begin(), values.end()};
}

}  // namespace

Triple<std::vector<float>> comfort_fields(Simulation& simulation, const Comfort& comfort,
                                          const Selection& selection) {
  const auto read =
      number_bytes(simulation.storage()) == sizeof(float) ? read_speeds<float> : read_speeds<double>;
  // Each cell's results replace what they are made from.
  Triple<std::vector<float>> fields{std::vector<float>(selection.count),
                                    read(simulation, selection, FieldKind::mean_speed),
                                    read(simulation, selection, FieldKind::rms_speed)};
  read_scalar(simulation, selection, 0, true, fields[0].data());
  parallel_for(selection.count, [&](Index i) {
    const double vote = predicted_mean_vote(comfort, fields[0][i], fields[1][i]);
    fields[0][i] = static_cast<float>(draught_rate(fields[0][i], fields[1][i], fields[2][i]));
    fields[1][i] = static_cast<float>(vote);
    fields[2][i] = static_cast<float>(percentage_dissatisfied(vote));
  });
  return fields;
}

}  // namespace lbm
