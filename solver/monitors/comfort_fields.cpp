#include "solver/monitors/comfort_fields.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

template <class Real>
std::vector<float> read_speeds(const FieldReader& cells, FieldKind kind) {
  std::vector<Real> values(cells.count());
  cells.read_field(kind, values.data());
  return {values.begin(), values.end()};
}

/// Where there is no air, or nothing is in sight, it is `otherwise`.
std::vector<float> read_radiant_temperatures(const FieldReader& cells, std::vector<float> otherwise) {
  std::vector<Vec3> points(cells.count(), Bounds().min);
  cells.for_places([&](Index number, const Vec3& point, bool is_air) {
    if (is_air) points[number] = point;
  });
  std::vector<bool> is_air;
  for (const Vec3& point : points) is_air.push_back(point != Bounds().min);
  std::erase(points, Bounds().min);
  const std::vector<float> found = radiant_temperatures(cells.simulation().solids()->radiant_scene(), points);
  for (std::size_t i = 0, n = 0; i < otherwise.size(); ++i) {
    if (is_air[i] && !std::isnan(found[n++])) otherwise[i] = found[n - 1];
  }
  return otherwise;
}

}  // namespace

std::vector<const char*> comfort_names(const Setup& setup) {
  std::vector names{"draught_rate", "pmv", "ppd"};
  if (setup.has_radiation()) names.push_back("radiant_temperature");
  return names;
}

std::vector<std::vector<float>> comfort_fields(const FieldReader& cells, const Comfort& comfort) {
  const auto read =
      number_bytes(cells.simulation().storage()) == sizeof(float) ? read_speeds<float> : read_speeds<double>;
  // Each cell's results replace what they are made from.
  std::vector<std::vector<float>> fields{std::vector<float>(cells.count()),
                                         read(cells, FieldKind::mean_speed),
                                         read(cells, FieldKind::rms_speed)};
  cells.read_scalar(0, true, fields[0].data());
  const bool has_radiation = cells.simulation().setup().has_radiation();
  if (has_radiation) fields.push_back(read_radiant_temperatures(cells, fields[0]));
  parallel_for(cells.count(), [&](Index i) {
    Comfort local = comfort;
    if (has_radiation) local.radiant_temperature = comfort.radiant_temperature.value_or(fields[3][i]);
    const double vote = predicted_mean_vote(local, fields[0][i], relative_air_speed(comfort, fields[1][i]));
    fields[0][i] = static_cast<float>(draught_rate(fields[0][i], fields[1][i], fields[2][i]));
    fields[1][i] = static_cast<float>(vote);
    fields[2][i] = static_cast<float>(percentage_dissatisfied(vote));
  });
  return fields;
}

}  // namespace lbm
