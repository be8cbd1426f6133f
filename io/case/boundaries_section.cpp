#include <fmt/core.h>

#include "io/case/sections.hpp"

namespace lbm {
namespace {

int read_face(const Entry& entry, const Setup& setup) {
  const Options faces(face_names.begin(), face_names.end());
  const std::string name = entry.text();
  const int face = static_cast<int>(std::find(faces.begin(), faces.end(), name) - faces.begin());
  if (face == face_count) {
    entry.fail(
        fmt::format("`{}` is not a face of the domain, and this version of lbm sets boundaries on whole "
                    "faces only. {}",
                    name, suggest(name, faces)));
  }
  if (setup.domain.periodic[face_axis(face)]) {
    entry.fail(
        fmt::format("{} is periodic, so it takes no boundary. Remove it here, or {} from `domain.periodic`.",
                    name, name.front()));
  }
  if (const BoundaryCondition* other = setup.boundary_at(face)) {
    entry.fail(fmt::format("{} already belongs to boundary `{}`. Name each face once.", name, other->name));
  }
  return face;
}

void read_values(const Entry& entry, BoundaryCondition& boundary) {
  switch (boundary.type) {
    case BoundaryType::wall:
      entry.allow({"type", "at", "velocity"});
      boundary.velocity = entry.get("velocity", "[0, 0, 0]").vector_profile(Dimension::speed, false);
      break;
    case BoundaryType::inlet:
      entry.allow({"type", "at", "velocity"});
      boundary.velocity = entry.at("velocity").vector_profile(Dimension::speed, false);
      break;
    case BoundaryType::outlet:
      entry.allow({"type", "at", "pressure"});
      boundary.pressure = entry.get("pressure", "0").profile(Dimension::pressure, false);
      break;
    case BoundaryType::slip:
      entry.allow({"type", "at"});
      break;
  }
}

}  // namespace

void read_boundaries(const Entry& section, Case& result) {
  for (const Entry& entry : section.members()) {
    entry.allow({"type", "at", "velocity", "pressure"},
                {"within", "flow_rate", "profile", "direction", "turbulence", "temperature", "scalars",
                 "recirculates", "power", "removes", "roughness_length", "rotation", "u_value",
                 "outside_temperature", "heat_flux"});
    BoundaryCondition& boundary = result.setup.boundaries.emplace_back();
    boundary.name = entry.key();
    boundary.type =
        static_cast<BoundaryType>(entry.at("type").choice({"wall", "inlet", "outlet", "slip"}, {"opening"}));
    for (const Entry& face : entry.at("at").items()) boundary.faces.push_back(read_face(face, result.setup));
    if (boundary.faces.empty()) entry.at("at").fail("the list is empty. Name a face, such as x_min.");
    read_values(entry, boundary);
  }
}

}  // namespace lbm
