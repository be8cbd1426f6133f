#pragma once

#include "solver/base/sparse_rows.hpp"
#include "solver/base/units.hpp"

namespace lbm {

inline constexpr double stefan_boltzmann = 5.670374419e-8;

/// Of a black body, in W/m2.
inline double emissive_power(double celsius) {
  const double squared = (celsius + zero_celsius) * (celsius + zero_celsius);
  return stefan_boltzmann * squared * squared;
}

/// Grey, diffuse panels that see each other, by the method of radiosities. A panel of area A and emissivity e
/// sends out J = e E + (1 - e) (H + B / A), where E is its emissive power, H what the others send it, and B
/// the sun's beam.
class Enclosure {
 public:
  Enclosure(const std::vector<Weights>& exchange_areas, const std::vector<double>& areas,
            const std::vector<double>& emissivities);

  /// The net power into each panel. It adds up to the beams exactly. `radiosities` go in as a guess.
  std::vector<double> exchange(const std::vector<double>& emissive_powers, const std::vector<double>& beams,
                               std::vector<double>& radiosities) const;

 private:
  /// What each sends the others, less what it gets from them.
  std::vector<double> net_sent(const std::vector<double>& radiosities) const;

  SparseRows<float> exchange_areas_;
  std::vector<double> row_sums_;
  /// A e / (1 - e), between a panel's emissive power and its radiosity.
  std::vector<double> surface_conductances_;
};

}  // namespace lbm
