#include "solver/geometry/geometry_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "solver/text.hpp"

namespace lbm {
namespace {

/// Some cells, and the first of them in the whole grid.
struct Finding {
  Index count = 0;
  Index first = std::numeric_limits<Index>::max();

  void add(const Block& block, const Cell& cell, Index cells) {
    count += cells;
    first = std::min(first, block.whole.box().number(block.to_whole(cell)));
  }

  Finding over(const Ranks& ranks) const {
    Finding all;
    for (const Finding& share : ranks.each(*this))
      all = {all.count + share.count, std::min(all.first, share.first)};
    return all;
  }
};

std::string defects_text(const Defects& defects) {
  std::vector<std::string> phrases;
  const auto add = [&](Index count, const char* what, const char* deed) {
    if (count > 0) phrases.push_back(fmt::format("{} {}{}{}", count, what, count == 1 ? "" : "s", deed));
  };
  add(defects.collapsed, "collapsed triangle", ", dropped");
  add(defects.repeated, "repeated triangle", ", dropped");
  add(defects.flipped, "flipped triangle", ", turned");
  add(defects.crowded_edges, "edge", " of more than two triangles, kept");
  add(defects.open_edges, "open edge", "");
  add(defects.closed_holes, "hole", ", closed");
  add(defects.open_pieces, "open piece", ", kept as a sheet");
  return phrases.empty() ? "no defects" : fmt::format("{}", fmt::join(phrases, "; "));
}

std::string names_text(const std::vector<std::string>& names) {
  const std::ptrdiff_t shown = std::min<std::ptrdiff_t>(40, std::ssize(names));
  return fmt::format(
      "  Named solids: {}{}", fmt::join(names.begin(), names.begin() + shown, ", "),
      shown < std::ssize(names) ? fmt::format(", and {} more", std::ssize(names) - shown) : "");
}

void describe_part(const Part& part, const Surface& surface, Index links, const Domain& domain,
                   Remarks& remarks) {
  const Defects& defects = surface.defects();
  remarks.notes.push_back(
      fmt::format("Part {}: {}, {} triangles, {}cutting {} links between cells", part.name,
                  domain.extent_text(part.mesh.vertices), part.mesh.faces.size(),
                  surface.volume() > 0 ? fmt::format("{:.5g} m3, ", surface.volume()) : "", links));
  if (part.from_file) {
    remarks.notes.push_back(fmt::format("  {} piece{}; {}", defects.pieces, defects.pieces == 1 ? "" : "s",
                                        defects_text(defects)));
    if (const std::vector<std::string> names = part.mesh.all_solid_names(); names.size() > 1)
      remarks.notes.push_back(names_text(names));
  }
  const auto warn = [&](const std::string& what) {
    remarks.warnings.push_back(fmt::format("Part {} {}", part.name, what));
  };
  if (links == 0) {
    return warn("touches no air: it lies outside the domain, inside a solid or between the cells." +
                doubt_about_unit(part, domain));
  }
  // A terrain may well reach some way beyond the domain.
  constexpr double most_domains = 20;
  if (const std::string doubt = doubt_about_unit(part, domain, most_domains); !doubt.empty())
    warn("is out of scale with the grid." + doubt);
  if (defects.closed_holes > 0 && part.holes == Holes::automatic) {
    warn("has small holes, which were closed. If air is meant to pass them, set its `holes: keep`.");
  }
  if (part.from_file && defects.open_pieces > 0 && part.holes == Holes::automatic) {
    warn(
        "is not closed, so it acts as a sheet and air may get in. If its open edges are meant, or rest on "
        "other "
        "surfaces, set its `holes: keep`. If it is a solid body, set `holes: close`.");
  }
  if (part.rounding > domain.cell_size / 10) {
    warn(
        fmt::format("is stored in single precision so far from its origin that its corners are rounded to "
                    "{:.2g} m. Export "
                    "it as text or nearer the origin.",
                    part.rounding));
  }
}

Finding find_pockets(const Voxels& voxels) {
  const Block& block = voxels.block;
  Finding pockets;
  for (Index row = 0; row < block.own.rows().count(); ++row) {
    Cell cell = block.own.rows().start(row);
    for (const Regions::Run& run : voxels.regions.in_row(block.grid.offset(cell) / block.grid.pitch())) {
      cell[0] = std::max(run.begin, block.own.begin[0]);
      const int cells = std::min(run.end, block.own.end[0]) - cell[0];
      if (cells > 0 && voxels.fillings[run.region].is_pocket) pockets.add(block, cell, cells);
    }
  }
  return pockets.over(block.ranks);
}

/// From a cell to the surface along an axis, in cells; infinite if its link is open.
double distance_along(const Voxels& voxels, const Cell& cell, int axis, int sign) {
  const Block& block = voxels.block;
  for (const Cut& cut : voxels.cuts.at(block.grid.offset(cell))) {
    if (cut.direction == along(axis, sign) && cut.triangle >= 0) return cut.fraction;
  }
  return block.whole.hop(axis, block.to_whole(cell)[axis], sign).survives ? Bounds::far : 0.5;
}

/// Of the gap along an axis that begins at a cell, if it holds one or two cells.
double gap_width(const Voxels& voxels, const Cell& cell, int axis) {
  const auto is_in_domain = [&](const Cell& place) {
    return voxels.block.whole.holds(voxels.block.origin + place);
  };
  if (!is_in_domain(cell) || !voxels.is_air(cell)) return Bounds::far;
  Cell next = cell;
  next[axis] += 1;
  double ahead = distance_along(voxels, cell, axis, 1);
  if (!std::isfinite(ahead) && is_in_domain(next)) ahead = 1 + distance_along(voxels, next, axis, 1);
  return distance_along(voxels, cell, axis, -1) + ahead;
}

/// Cells between surfaces that run side by side. The wedge round a point of contact does not count.
Finding find_gaps(const Voxels& voxels) {
  const Block& block = voxels.block;
  Finding gaps;
  Index last_offset = -1;
  for (const Cut& cut : voxels.cuts.all()) {
    if (moving_axes(cut.direction) != 1 || cut.triangle < 0 || cut.offset == last_offset) continue;
    const int axis = component(cut.direction, 0) != 0 ? 0 : component(cut.direction, 1) != 0 ? 1 : 2;
    const Cell cell = block.grid.cell_at(cut.offset);
    if (!block.own.holds(cell)) continue;
    const auto width_at = [&](Cell place) {
      if (component(cut.direction, axis) < 0 || std::isfinite(gap_width(voxels, place, axis)))
        return gap_width(voxels, place, axis);
      place[axis] -= 1;
      return gap_width(voxels, place, axis);
    };
    const double width = width_at(cell);
    bool is_even = width < 2 - 1e-3;
    for (const int across : {(axis + 1) % 3, (axis + 2) % 3}) {
      Cell beside = cell;
      beside[across] += 1;
      is_even = is_even && (block.whole.cells[across] == 1 || std::abs(width_at(beside) - width) < 0.05);
    }
    if (!is_even) continue;
    gaps.add(block, cell, 1);
    last_offset = cut.offset;
  }
  return gaps.over(block.ranks);
}

}  // namespace

std::string doubt_about_unit(const Part& part, const Domain& domain, double most_domains) {
  const Vec3 size = part.mesh.bounds().size();
  const bool fits = length(size) > domain.cell_size && length(size) < most_domains * length(domain.size());
  if (fits || !part.from_file) return "";
  return fmt::format(" Part {} measures {}: check its `unit` (such as mm).", part.name, size_text(size));
}

void report_geometry(const Setup& setup, const Voxels& voxels, Remarks& remarks) {
  const Block& block = voxels.block;
  std::vector<Index> links(setup.parts.size());
  for (const Cut& cut : voxels.cuts.all())
    links[cut.part] += block.own.holds(block.grid.cell_at(cut.offset)) ? 1 : 0;
  block.ranks.add_up(std::span(links));
  for (std::size_t i = 0; i < links.size(); ++i)
    describe_part(setup.parts[i], voxels.surfaces()[i], links[i], setup.domain, remarks);

  const auto place_of = [&](const Finding& finding) {
    return setup.domain.place_text(setup.domain.centre(block.whole.box().cell(finding.first)));
  };
  if (const Finding pockets = find_pockets(voxels); pockets.count > 0) {
    remarks.warnings.push_back(fmt::format(
        "Sealed pockets of {} cells in all, the first at {}, have no way to the air and count as solid.{}",
        pockets.count, place_of(pockets),
        setup.domain.air_at ? " That is right if they lie outside the walls round `domain.air_at`." : ""));
  }
  constexpr Index fewest_gap_cells = 4;
  if (const Finding gaps = find_gaps(voxels); gaps.count >= fewest_gap_cells) {
    remarks.warnings.push_back(fmt::format(
        "{} cells, the first at {}, lie in gaps under two cells wide, where the flow is not resolved. "
        "If it matters there, take smaller cells.",
        gaps.count, place_of(gaps)));
  }
}

}  // namespace lbm
