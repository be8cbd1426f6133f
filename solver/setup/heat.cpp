#include "solver/setup/heat.hpp"

namespace lbm {

double WallHeat::conductance_to_outside() const {
  if (u_value == 0) return 0;
  // ISO 6946. A wall is left a quarter of its resistance, as single glazing is.
  constexpr double inner_film = 0.13;
  if (kind == Kind::u_value) return 1 / std::max(1 / u_value - inner_film, 0.25 / u_value);
  double resistance = 1 / u_value;
  for (const Layer& layer : layers) resistance += layer.thickness / layer.material.conductivity;
  return 1 / resistance;
}

}  // namespace lbm
