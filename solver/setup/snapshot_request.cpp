#include "solver/setup/snapshot_request.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lbm {

double SnapshotRequest::bytes_per_cell(const Setup& setup) const {
  int numbers = distributions ? direction_count : 0;
  for (const auto& [name, kind] : fields) numbers += components_of(kind);
  // With what they are made from, which with radiation includes the points.
  const int comfort_numbers = setup.has_radiation() ? 15 : 6;
  const double bytes = setup.precision == Precision::double_precision ? sizeof(double) : sizeof(float);
  return (numbers * bytes +
          static_cast<double>((scalars.size() + (comfort ? comfort_numbers : 0)) * sizeof(float)) + 1) /
         std::pow(stride, 3) *
         std::pow(setup.domain.cell_size / cell_size.value_or(setup.domain.cell_size),
                  setup.domain.dimensions());
}

SnapshotRequest mean_request(const Setup& setup, const std::optional<Comfort>& comfort) {
  std::vector<int> all(setup.scalars.size());
  std::iota(all.begin(), all.end(), 0);
  return {.fields = {{"velocity", FieldKind::mean_velocity},
                     {"pressure", FieldKind::mean_pressure},
                     {"speed", FieldKind::mean_speed},
                     {"rms_velocity", FieldKind::rms_velocity}},
          .scalars = all,
          .of_means = true,
          .comfort = comfort};
}

}  // namespace lbm
