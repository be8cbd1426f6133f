#include "solver/geometry/geometry_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "kernels/base/exact_sum.hpp"
#include "solver/base/text.hpp"

namespace lbm {
namespace {

/// Some cells, and the first of them on the coarsest level that has any.
struct Finding {
  Index count = 0;
  int level = std::numeric_limits<int>::max();
  Index first = 0;

  void add(const Finding& more) {
    if (std::pair(more.level, more.first) < std::pair(level, first)) *this = {count, more.level, more.first};
    count += more.count;
  }
  void add(const Block& block, const Cell& cell, Index cells) {
    add({cells, block.lattice.level, block.whole.box().number(block.to_whole(cell))});
  }
  Finding over(const Ranks& ranks) const {
    Finding all;
    for (const Finding& share : ranks.each(*this)) all.add(share);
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

/// "part a" or "parts a, b, c and 2 more"
std::string parts_text(const Setup& setup, const std::set<Index>& parts) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> names;
  for (const Index part : parts) names.push_back(setup.parts[part].name);
  std::sort(names.begin(), names.end());
  names.resize(std::min(names.size(), most_named));
  return fmt::format("part{} {}{}", parts.size() > 1 ? "s" : "", fmt::join(names, ", "),
                     parts.size() > most_named ? fmt::format(" and {} more", parts.size() - most_named) : "");
}

/// What a part does to the grid.
struct Footprint {
  Index links = 0;
  /// The solid within it, in cells of the coarsest level; and how many cells of it are under terrain.
  ExactSum cells;
  Index underground = 0;
};

/// Calls `visit(first, count, filling)` for the block's own runs of cells that are not air.
template <class Visit>
void for_solid_runs(const Voxels& voxels, const Visit& visit) {
  const Block& block = voxels.block;
  voxels.uncovered.for_runs_in(block.own, [&](const Cell& first, int count) {
    for (const Regions::Run& run : voxels.regions.in_row(block.grid.offset(first) / block.grid.pitch())) {
      const Cell cell{std::max(run.begin, first[0]), first[1], first[2]};
      const int cells = std::min(run.end, first[0] + count) - cell[0];
      if (cells > 0 && !voxels.region_types[run.region].is_air)
        visit(cell, cells, voxels.region_types[run.region]);
    }
  });
}

std::vector<Footprint> find_footprints(const VoxelLevels& levels) {
  std::vector<Footprint> parts(levels.front().surfaces().count());
  if (parts.empty()) return parts;
  for (const Voxels& voxels : levels) {
    for (const Cut& cut : voxels.cuts.all()) parts[cut.part].links += voxels.is_stepped(cut) ? 1 : 0;
    for_solid_runs(voxels, [&](const Cell& /*first*/, int cells, const RegionType& filling) {
      parts[filling.part].cells.add(cells * voxels.block.lattice.volume_share());
      if (filling.is_underground) parts[filling.part].underground += cells;
    });
  }
  levels.front().block.ranks.add_up(std::span(parts));
  return parts;
}

/// An open mesh has no volume of its own, but may shut cells off all the same.
std::string volume_text(const Surface& surface, const Footprint& footprint, double cell_size) {
  if (surface.defects().open_pieces == 0)
    return surface.volume() > 0 ? fmt::format("{:.5g} m3, ", surface.volume()) : "";
  if (footprint.cells.value() == 0) return "";
  return fmt::format("displacing {:.3g} m3 of cells, ", footprint.cells.value() * std::pow(cell_size, 3));
}

void describe_part(const Part& part, const Surface& surface, const Footprint& footprint, const Domain& domain,
                   double cell_size, Diagnostics& diagnostics) {
  const Defects& defects = surface.defects();
  diagnostics.notes.push_back(
      fmt::format("Part {}: {}, {} triangles, {}cutting {} links between cells", part.name,
                  domain.extent_text(part.mesh.vertices), part.mesh.faces.size(),
                  volume_text(surface, footprint, domain.cell_size), footprint.links));
  if (part.from_file) {
    diagnostics.notes.push_back(fmt::format("  {} piece{}; {}", defects.pieces,
                                            defects.pieces == 1 ? "" : "s", defects_text(defects)));
    if (const std::vector<std::string> names = part.mesh.all_solid_names(); names.size() > 1)
      diagnostics.notes.push_back(names_text(names));
  }
  if (footprint.underground > 0)
    diagnostics.notes.emplace_back("  It is terrain: what lies under it is solid");
  const auto warn = [&](const std::string& what) {
    diagnostics.warnings.push_back(fmt::format("Part {} {}", part.name, what));
  };
  if (footprint.links == 0) {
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
  if (part.from_file && defects.open_pieces > 0 && part.holes == Holes::automatic &&
      footprint.underground == 0) {
    warn(
        "is not closed, so it acts as a sheet and air may get in. If its open edges are meant, or rest on "
        "other "
        "surfaces, set its `holes: keep`. If it is a solid body, set `holes: close`.");
  }
  if (part.rounding > cell_size / 10) {
    warn(
        fmt::format("is stored in single precision so far from its origin that its corners are rounded to "
                    "{:.2g} m. Export "
                    "it as text or nearer the origin.",
                    part.rounding));
  }
}

Finding find_pockets(const VoxelLevels& levels) {
  Finding pockets;
  for (const Voxels& voxels : levels) {
    for_solid_runs(voxels, [&](const Cell& first, int cells, const RegionType& filling) {
      if (filling.is_pocket) pockets.add(voxels.block, first, cells);
    });
  }
  return pockets.over(levels.front().block.ranks);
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
Finding find_gaps(const Voxels& voxels, std::set<Index>& parts) {
  const Block& block = voxels.block;
  Finding gaps;
  Index last_offset = -1;
  for (const Cut& cut : voxels.cuts.all()) {
    if (moving_axes(cut.direction) != 1 || cut.triangle < 0 || cut.offset == last_offset) continue;
    const int axis = component(cut.direction, 0) != 0 ? 0 : component(cut.direction, 1) != 0 ? 1 : 2;
    const Cell cell = block.grid.cell_at(cut.offset);
    if (!voxels.is_stepped(cut)) continue;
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
    for (const Cut& side : voxels.cuts.at(cut.offset)) {
      if (side.direction == cut.direction || side.direction == opposite(cut.direction))
        parts.insert(side.part);
    }
    last_offset = cut.offset;
  }
  parts = block.ranks.united(parts);
  return gaps.over(block.ranks);
}

}  // namespace

std::string doubt_about_unit(const Part& part, const Domain& domain, double most_domains) {
  const Vec3 size = part.mesh.bounds().size();
  const bool fits = length(size) > std::ldexp(domain.cell_size, -domain.level_of_detail) &&
                    length(size) < most_domains * length(domain.size());
  if (fits || !part.from_file) return "";
  return fmt::format(" Part {} measures {}: check its `unit` (such as mm).", part.name, size_text(size));
}

std::string doubt_about_holes(const Setup& setup, const Voxels& voxels, const std::set<Index>& parts) {
  std::set<Index> open = voxels.block.ranks.united(parts);
  std::erase_if(open, [&](Index part) {
    return !setup.parts[part].from_file ||
           voxels.surfaces()[static_cast<int>(part)].defects().open_pieces == 0;
  });
  if (open.empty()) return "";
  return fmt::format(
      " The mesh of {} is not closed, so air gets inside. If that is a solid body, set its `holes: close`.",
      parts_text(setup, open));
}

void report_geometry(const Setup& setup, const VoxelLevels& levels, Diagnostics& diagnostics) {
  const std::vector<Footprint> footprints = find_footprints(levels);
  for (int part = 0; part < std::ssize(footprints); ++part) {
    if (setup.is_own(part))
      describe_part(setup.parts[part], levels.front().surfaces()[part], footprints[part], setup.domain,
                    levels.back().block.lattice.cell_size, diagnostics);
  }

  const auto place_of = [&](const Finding& finding) {
    const Block& block = levels[finding.level].block;
    return setup.domain.place_text(block.lattice.centre(block.whole.box().cell(finding.first)));
  };
  if (const Finding pockets = find_pockets(levels); pockets.count > 0) {
    diagnostics.warnings.push_back(fmt::format(
        "Sealed pockets of {} cells in all, the first at {}, have no way to the air and count as solid.{}",
        pockets.count, place_of(pockets),
        setup.domain.air_at ? " That is right if they lie outside the walls round `domain.air_at`." : ""));
  }
  constexpr Index fewest_gap_cells = 4;
  std::set<Index> at_gaps;
  Finding gaps;
  for (const Voxels& voxels : levels) gaps.add(find_gaps(voxels, at_gaps));
  const auto is_own = [&](Index part) { return setup.is_own(static_cast<int>(part)); };
  if (gaps.count >= fewest_gap_cells && std::ranges::any_of(at_gaps, is_own)) {
    diagnostics.warnings.push_back(fmt::format(
        "{} cells, the first at {}, lie in gaps under two cells wide at {}, where the flow is not resolved. "
        "If it matters there, take smaller cells.",
        gaps.count, place_of(gaps), parts_text(setup, at_gaps)));
  }
}

}  // namespace lbm
