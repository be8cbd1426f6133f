#include "io/case/places.hpp"

#include <fmt/format.h>

#include "solver/setup/setup.hpp"

namespace lbm {

Places::Places(const Options& parts, Setup& setup)
    : setup_(setup), surfaces_(face_names.begin(), face_names.end()) {
  surfaces_.insert(surfaces_.end(), parts.begin(), parts.end());
  for (int surface = 0; surface < std::ssize(surfaces_); ++surface)
    surface_numbers_.emplace(surfaces_[surface], surface);
  for (const Part& part : setup.parts) solids_[part.name] = {&part.mesh, part.mesh.all_solid_names()};
}

std::optional<int> Places::part_named(std::string_view name) const {
  const auto found = surface_numbers_.find(name);
  if (found == surface_numbers_.end() || found->second < face_count) return std::nullopt;
  return found->second - face_count;
}

void Places::read(const Entry& entry) {
  BoundaryCondition& boundary = setup_.boundaries.back();
  const std::string text = entry.text();
  const std::string name = text.substr(0, text.find('/'));
  const auto found = surface_numbers_.find(name);
  if (found == surface_numbers_.end() || (found->second < face_count && name != text))
    entry.fail(fmt::format("`{}` is no face of the domain and no part. {}", text, suggest(name, surfaces_)));
  const int surface = found->second;
  const bool is_face = surface < face_count;
  if (is_face && setup_.domain.periodic[face_axis(surface)]) {
    entry.fail(
        fmt::format("{} is periodic, so it takes no boundary. Remove it here, or {} from `domain.periodic`.",
                    name, name.front()));
  }
  if (!is_face && boundary.type == BoundaryType::slip)
    entry.fail("only whole faces of the domain can slip. Name one, such as y_min.");
  const std::string solid = name == text ? "" : text.substr(name.size() + 1);
  if (!solid.empty()) check_solid(entry, name, solid);

  Owners& owners = owners_[{surface, solid}];
  if (is_face || !boundary.direction) refuse_second_owner(entry, owners);
  add_owner(owners);
  if (is_face) {
    boundary.faces.push_back(surface);
  } else {
    boundary.parts.push_back({surface - face_count, solid});
  }
}

void Places::check_solid(const Entry& entry, const std::string& part, const std::string& solid) const {
  const auto found = solids_.find(part);
  if (found == solids_.end()) return;
  const auto& [mesh, names] = found->second;
  try {
    if (!std::binary_search(names.begin(), names.end(), solid)) solids_named(*mesh, solid, "");
  } catch (const SetupError& error) {
    entry.fail(error.what());
  }
}

void Places::refuse_second_owner(const Entry& entry, const Owners& owners) const {
  const BoundaryCondition& boundary = setup_.boundaries.back();
  const auto refuse = [&](const BoundaryCondition& other, bool is_slip) {
    entry.fail(fmt::format(
        "{} already belongs to boundary `{}`. {}", entry.text(), other.name,
        is_slip ? "A slip face takes no other." : "Name it once, or give one of them a `within`."));
  };
  if (owners.latest == std::ssize(setup_.boundaries) - 1)
    refuse(boundary, boundary.type == BoundaryType::slip);
  for (const int owner : owners.distinct) {
    const BoundaryCondition& other = setup_.boundaries[owner];
    const bool is_slip = other.type == BoundaryType::slip || boundary.type == BoundaryType::slip;
    // Two sides of a sheet may differ.
    const bool are_sided = other.direction && boundary.direction && !boundary.parts.empty();
    if (is_slip || !(other.within || boundary.within || are_sided)) refuse(other, is_slip);
  }
}

void Places::add_owner(Owners& owners) const {
  const auto kind_of = [&](int owner) {
    const BoundaryCondition& boundary = setup_.boundaries[owner];
    return std::tuple(boundary.type == BoundaryType::slip, boundary.within.has_value(),
                      boundary.direction.has_value());
  };
  owners.latest = static_cast<int>(setup_.boundaries.size()) - 1;
  const auto is_alike = [&](int owner) { return kind_of(owner) == kind_of(owners.latest); };
  if (std::none_of(owners.distinct.begin(), owners.distinct.end(), is_alike))
    owners.distinct.push_back(owners.latest);
}

}  // namespace lbm
