#include "solver/solids/matter.hpp"

namespace lbm {

Matter::Matter(const Setup& setup, const Geometry& geometry)
    : setup_(setup), surfaces_(geometry.surfaces), tolerance_(0.1 * setup.finest_cell_size()) {
  for (int part = 0; part < surfaces_.count(); ++part) {
    const Surface& surface = surfaces_[part];
    const std::optional<Conductor>& conductor = setup.parts[part].conductor;
    const bool has_sheets = surface.defects().open_pieces > 0;
    is_shell_.push_back(conductor && conductor->thickness && !has_sheets);
    hollows_.push_back(setup.domain.air_at ? surface.bodies_round(*setup.domain.air_at) : std::vector<int>{});
    double& area = areas_.emplace_back();
    if (!conductor) continue;
    if (has_sheets && !conductor->thickness) {
      throw SetupError(
          "geometry." + setup.parts[part].name + ".material",
          "this part is a sheet, or has some, so it conducts only with a `thickness`. Add that; or, if it "
          "is meant to be a body, `holes: close`.");
    }
    for (int face = 0; face < std::ssize(surface.mesh().faces); ++face)
      area += length(area_vector(surface.mesh().triangle(face)));
    // So that no contact reaches across a thin pad.
    if (!conductor->thickness && thickness(part) > 0) tolerance_ = std::min(tolerance_, thickness(part) / 4);
  }
}

double Matter::thickness(int part) const {
  return setup_.parts[part].conductor.value().thickness.value_or(2 * surfaces_[part].volume() / areas_[part]);
}

std::tuple<bool, double, const std::string&> Matter::rank_of(int part) const {
  return {setup_.parts[part].conductor.has_value(), surfaces_[part].volume(), setup_.parts[part].name};
}

bool Matter::fills(int part, const Vec3& point) const {
  if (is_shell_[part]) return false;
  const std::vector<int> bodies = surfaces_[part].bodies_round(point);
  return !bodies.empty() && bodies != hollows_[part];
}

bool Matter::is_displaced(int part, const Vec3& point) const {
  return std::ranges::any_of(surfaces_.parts_round(point),
                             [&](int other) { return comes_before(other, part) && fills(other, point); });
}

}  // namespace lbm
