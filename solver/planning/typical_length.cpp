#include "solver/planning/typical_length.hpp"

#include "solver/geometry/swept_body.hpp"

namespace lbm {
namespace {

/// Ground and ducts, which reach all the way, are no bodies.
Scale longest_body(const Setup& setup, int axis) {
  const Bounds domain = setup.domain.bounds();
  Scale longest;
  for (const Part& part : setup.parts) {
    const Bounds bounds = part.mesh.bounds();
    if (bounds.overlaps(domain) && bounds.min[axis] > domain.min[axis] && bounds.max[axis] < domain.max[axis])
      longest.raise(bounds.size()[axis], "along part " + part.name);
  }
  return longest;
}

/// Of a square of so many cells; in a flat case, of a strip.
double width_of(const Domain& domain, double cells) {
  const bool is_flat = std::count(domain.cells.begin(), domain.cells.end(), 1) > 0;
  return domain.cell_size * (is_flat ? cells : std::sqrt(cells));
}

}  // namespace

Scale typical_length(const Setup& setup, const Forcing& forcing, const std::string& speed_cause) {
  const Domain& domain = setup.domain;
  Scale length;
  for (const BoundaryValues& imposed : forcing.boundary_values) {
    const BoundaryCondition& inlet = imposed.boundary();
    if (imposed.role() != Role::velocity) continue;
    if (inlet.type == BoundaryType::inlet && !inlet.faces.empty() && !inlet.within && !domain.air_at) {
      if (Scale body = longest_body(setup, face_axis(inlet.faces.front())); body.value > 0) return body;
    }
    if (speed_cause == "boundary " + inlet.name)
      length = {width_of(domain, imposed.open_cells()), "across it"};
  }
  for (std::size_t zone = 0; zone < setup.zones.size(); ++zone) {
    if (speed_cause == "fan " + setup.zones[zone].name)
      length = {width_of(domain, forcing.zones.front()[zone].area), "across it"};
    if (const auto& rotor = setup.zones[zone].rotor;
        rotor && speed_cause.ends_with("rotor " + setup.zones[zone].name))
      length = {2 * rotor->tip, "across it"};
  }
  for (const std::vector<int>& parts : spinning_groups(setup)) {
    if (speed_cause.ends_with("turns with " + setup.parts[parts.front()].name))
      length = {2 * SweptBody(setup, parts, 0).radius(), "across that part"};
  }
  if (length.value > 0) return length;
  const auto order = [&](int axis) {
    return std::pair(domain.periodic[axis] || domain.cells[axis] == 1, domain.cells[axis]);
  };
  const int shortest = std::min({0, 1, 2}, [&](int a, int b) { return order(a) < order(b); });
  return {domain.size()[shortest], "across the domain"};
}

}  // namespace lbm
