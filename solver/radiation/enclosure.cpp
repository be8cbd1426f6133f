#include "solver/radiation/enclosure.hpp"

#include <cmath>

#include "solver/base/conjugate_gradients.hpp"

namespace lbm {

Enclosure::Enclosure(const std::vector<Weights>& exchange_areas, const std::vector<double>& areas,
                     const std::vector<double>& emissivities)
    : exchange_areas_(exchange_areas), row_sums_(exchange_areas_.times(std::vector(areas.size(), 1.0))) {
  for (std::size_t i = 0; i < areas.size(); ++i) {
    const double emissivity = std::clamp(emissivities[i], 1e-7, 1 - 1e-5);
    surface_conductances_.push_back(areas[i] * emissivity / (1 - emissivity));
  }
}

std::vector<double> Enclosure::net_sent(const std::vector<double>& radiosities) const {
  std::vector<double> sent = exchange_areas_.times(radiosities);
  for (std::size_t i = 0; i < sent.size(); ++i) sent[i] = row_sums_[i] * radiosities[i] - sent[i];
  return sent;
}

std::vector<double> Enclosure::exchange(const std::vector<double>& emissive_powers,
                                        const std::vector<double>& beams,
                                        std::vector<double>& radiosities) const {
  const std::size_t count = beams.size();
  const auto absorbed = [&](std::size_t i) {
    return surface_conductances_[i] * (radiosities[i] - emissive_powers[i]);
  };
  std::vector<double> residual = net_sent(radiosities);
  double tolerance = 0;
  for (std::size_t i = 0; i < count; ++i) {
    tolerance += 1e-4 * std::abs(beams[i] - residual[i]) + 1e-9 * row_sums_[i] * emissive_powers[i];
    residual[i] = beams[i] - residual[i] - absorbed(i);
  }
  const auto matrix = [&](const std::vector<double>& x) {
    std::vector<double> product = net_sent(x);
    for (std::size_t i = 0; i < count; ++i) product[i] += surface_conductances_[i] * x[i];
    return product;
  };
  const auto diagonal = [&](std::vector<double> x) {
    for (std::size_t i = 0; i < count; ++i) x[i] /= surface_conductances_[i] + row_sums_[i];
    return x;
  };
  conjugate_gradients(matrix, diagonal, radiosities, residual, 200, [&](double /*size*/) {
    return std::accumulate(residual.begin(), residual.end(), 0.0,
                           [](double sum, double term) { return sum + std::abs(term); }) <= tolerance;
  });
  for (std::size_t i = 0; i < count; ++i) residual[i] += absorbed(i);
  return residual;
}

}  // namespace lbm
