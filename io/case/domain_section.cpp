#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case/sections.hpp"
#include "solver/base/text.hpp"

namespace lbm {
namespace {

constexpr std::string_view axis_names = "xyz";
/// In cells. It forgives lengths that were typed with five or six digits.
constexpr double whole_enough = 1e-3;

void divide_by_count(const Entry& entry, const Vec3& size, Domain& domain) {
  const std::vector<Entry> counts = entry.items();
  for (int axis = 0; axis < 3; ++axis) domain.cells[axis] = static_cast<int>(counts[axis].integer());
  const auto finest = std::max_element(domain.cells.begin(), domain.cells.end()) - domain.cells.begin();
  domain.cell_size = size[finest] / domain.cells[finest];
  const Vec3 fitting = (1 / domain.cell_size) * size;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(fitting[axis] - domain.cells[axis]) <= whole_enough) continue;
    entry.fail(fmt::format(
        "cells must be cubes, and these would measure {}. Give `cell_size` instead, or counts "
        "in the domain's proportions, {:.6g}.",
        size_text({size[0] / domain.cells[0], size[1] / domain.cells[1], size[2] / domain.cells[2]}),
        fmt::join(fitting, " : ")));
  }
}

void divide_by_size(const Entry& entry, const Vec3& size, Domain& domain, std::vector<std::string>& notes) {
  domain.cell_size = entry.number();
  for (int axis = 0; axis < 3; ++axis) {
    const double fitting = size[axis] / domain.cell_size;
    const double whole = std::round(fitting);
    if (whole < 1 || whole > most_cells_per_side) {
      entry.fail(
          fmt::format("that gives {:.3g} cells along {}, where the domain measures {:.6g} m. Check the "
                      "units: a bare number is in metres.",
                      fitting, axis_names[axis], size[axis]));
    }
    domain.cells[axis] = static_cast<int>(whole);
    if (std::abs(fitting - whole) <= whole_enough) continue;
    if (domain.periodic[axis]) {
      entry.fail(
          fmt::format("the periodic side along {} is {:.6g} cells long, and must divide evenly. Use a "
                      "cell_size of {:.9g}, or move `max`.",
                      axis_names[axis], fitting, size[axis] / whole));
    }
    notes.push_back(fmt::format("Domain: max {} moves from {:.9g} to {:.9g} m, the nearest whole cell",
                                axis_names[axis], domain.min[axis] + size[axis],
                                domain.min[axis] + whole * domain.cell_size));
  }
}

Frame read_frame(const Entry& section) {
  Frame frame;
  if (const auto origin = section.find("origin")) frame.pivot = origin->vector();
  if (const auto wind = section.find("wind_from")) {
    const double bearing = wind->number();
    // The points of the compass are to be exact.
    const auto snapped = [](double value) {
      return std::abs(value - std::round(value)) < 1e-14 ? std::round(value) + 0.0 : value;
    };
    frame.cosine = snapped(-std::sin(bearing));
    frame.sine = snapped(-std::cos(bearing));
  }
  return frame;
}

}  // namespace

Vec3 read_point_in(const Domain& domain, const Entry& entry) {
  const Vec3 point = entry.vector();
  // Half a cell of grace, since `max` may have moved by as much.
  const Bounds bounds = domain.bounds();
  const Vec3 cell{domain.cell_size, domain.cell_size, domain.cell_size};
  if (!Bounds{bounds.min - whole_enough * cell, bounds.max + (0.5 + whole_enough) * cell}.contains(
          domain.frame.point_from_map(point))) {
    if (domain.frame.is_turned())
      entry.fail(
          fmt::format("{} lies outside the domain, as `wind_from` turns it. Move it, or widen the domain.",
                      point_text(point)));
    entry.fail(fmt::format("{} lies outside the domain. Move it to between {} and {}.", point_text(point),
                           point_text(bounds.min), point_text(bounds.max)));
  }
  return point;
}

void read_domain(const Entry& section, Case& result) {
  Domain& domain = result.setup.domain;
  domain.min = section.at("min").vector();
  const Vec3 size = section.at("max").vector() - domain.min;
  for (int axis = 0; axis < 3; ++axis) {
    if (size[axis] > 0 && std::isfinite(size[axis])) continue;
    section.at("max").fail(
        fmt::format("this must lie beyond `min` along {}. For a flat case, make the domain one "
                    "cell thick and periodic.",
                    axis_names[axis]));
  }
  for (const Entry& axis : section.at("periodic").items()) domain.periodic[axis.choice()] = true;

  const Entry resolution = section.alternative();
  if (resolution.key() == "cells") {
    divide_by_count(resolution, size, domain);
  } else {
    divide_by_size(resolution, size, domain, result.diagnostics.notes);
  }
  domain.frame = read_frame(section);
  domain.min = domain.min + domain.frame.pivot;
  if (const auto entry = section.find("air_at")) domain.air_at = read_point_in(domain, *entry);
  domain.acceleration = section.at("acceleration").vector();
}

}  // namespace lbm
