#include "solver/monitors/comfort_fields.hpp"

#include "solver/base/parallel.hpp"
#include "solver/monitors/scalar_budgets.hpp"

namespace lbm {
namespace {

template <class Real>
std::vector<float> read_speeds(const FieldReader& cells, FieldKind kind) {
  std::vector<Real> values(cells.count());
  cells.read_field(kind, values.data());
  return {values.begin(), values.end()};
}

}  // namespace

Triple<std::vector<float>> comfort_fields(const FieldReader& cells, const Comfort& comfort) {
  const auto read =
      number_bytes(cells.simulation().storage()) == sizeof(float) ? read_speeds<float> : read_speeds<double>;
  // Each cell's results replace what they are made from.
  Triple<std::vector<float>> fields{std::vector<float>(cells.count()), read(cells, FieldKind::mean_speed),
                                    read(cells, FieldKind::rms_speed)};
  cells.read_scalar(0, true, fields[0].data());
  parallel_for(cells.count(), [&](Index i) {
    const double vote = predicted_mean_vote(comfort, fields[0][i], relative_air_speed(comfort, fields[1][i]));
    fields[0][i] = static_cast<float>(draught_rate(fields[0][i], fields[1][i], fields[2][i]));
    fields[1][i] = static_cast<float>(vote);
    fields[2][i] = static_cast<float>(percentage_dissatisfied(vote));
  });
  return fields;
}

}  // namespace lbm
