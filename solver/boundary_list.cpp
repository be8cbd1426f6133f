#include "solver/boundary_list.hpp"

#include "solver/face_cells.hpp"
#include "solver/parallel.hpp"

namespace lbm {
namespace {

std::uint16_t stored_fraction(double fraction) {
  return static_cast<std::uint16_t>(std::lround(std::clamp(fraction, 0.0, 1.0) / CutLink::fraction_unit));
}

bool has_role(const std::vector<Face>& faces, const CutLink& link, FaceRole role) {
  return link.patch < face_count && faces[link.patch].role() == role;
}

/// Lists the boundary cells of one row.
class RowLister {
 public:
  RowLister(const Voxels& voxels, const std::vector<Face>& faces, const Units& units)
      : voxels_(voxels), grid_(voxels.block.grid), faces_(faces), units_(units) {}

  void list(Index row, BoundaryList& list) const {
    const Box& owned = voxels_.block.own;
    Cell cell = owned.rows().start(row);
    std::span<const Cut> cuts = voxels_.cuts.in_row(grid_.offset(cell) / grid_.pitch());
    for (; cell[0] < owned.end[0]; ++cell[0]) {
      const Index offset = grid_.offset(cell);
      std::size_t own = 0;
      while (own < cuts.size() && cuts[own].offset == offset) ++own;
      if (cell[0] >= owned.begin[0] && (own > 0 || (is_at_closed_side(cell) && voxels_.is_air(cell))))
        list_cell(cell, cuts.first(own), list);
      cuts = cuts.subspan(own);
    }
  }

 private:
  using Links = std::array<std::optional<CutLink>, direction_count>;

  bool is_at_closed_side(const Cell& cell) const {
    return !grid_.follow(cell, 0).survives || !grid_.follow(cell, opposite(0)).survives;
  }

  void list_cell(const Cell& cell, std::span<const Cut> cuts, BoundaryList& list) const {
    BoundaryCell entry{grid_.offset(cell), std::ssize(list.links), 0, 0, 0};
    Links links;
    for (const Cut& cut : cuts) {
      links[cut.direction] = {0, stored_fraction(cut.fraction),
                              static_cast<std::uint16_t>(patch_of_part(cut.part))};
      const Arrival other = grid_.follow(cell, cut.direction);
      if (other.survives && voxels_.is_air(other.cell)) entry.leaking |= bit(cut.direction);
    }
    for (int i = 0; i < direction_count; ++i) {
      if (!links[i]) links[i] = face_link(cell, i);
    }
    for (int face = 0; face < face_count; ++face) {
      if (faces_[face].role() == FaceRole::inlet) meet_inflow(cell, face, links);
    }
    for (int i = 0; i < direction_count; ++i) {
      const std::optional<CutLink>& link = links[i];
      if (!link) continue;
      entry.cut |= bit(i);
      if (has_role(faces_, *link, FaceRole::outlet)) entry.outlet |= bit(i);
      list.links.push_back(*link);
    }
    list.cells.push_back(entry);
  }

  std::optional<CutLink> face_link(const Cell& cell, int direction) const {
    int owner = -1;
    Triple<bool> meets_wall{};
    for (int axis = 0; axis < 3; ++axis) {
      const int sign = component(direction, axis);
      if (grid_.hop(axis, cell[axis], sign).survives) continue;
      const int face = face_of(axis, sign);
      meets_wall[axis] = faces_[face].role() == FaceRole::moving_wall;
      if (owner < 0 || faces_[face].role() < faces_[owner].role()) owner = face;
    }
    if (owner < 0) return std::nullopt;

    const Face& face = faces_[owner];
    double drive = 0;
    if (face.role() == FaceRole::outlet) {
      drive = (face.pressure(cell, direction) - face.summary().mean_pressure) / units_.pressure_per_density();
    } else if (face.role() != FaceRole::resting_wall) {
      const Vec3 velocity = face.velocity(cell, direction);
      for (int axis = 0; axis < 3; ++axis) {
        // Where two sliding walls meet, neither pushes air through the other.
        if (meets_wall[axis]) continue;
        drive += 6 * weight(direction) * component(direction, axis) * velocity[axis] / units_.speed();
      }
    }
    return CutLink{static_cast<float>(drive), stored_fraction(0.5), static_cast<std::uint16_t>(owner)};
  }

  /// A cell loses some of its inlet links to the walls round it. Its straight link makes up for them, so that
  /// each cell takes in the integral of the given velocity over its side. A link through the edge between two
  /// inlets serves both.
  void meet_inflow(const Cell& cell, int face, Links& links) const {
    std::optional<CutLink>& straight = links[outward(face)];
    const bool is_open = straight && straight->patch == face;
    double missing = is_open ? faces_[face].inward_speed(cell) / units_.speed() : 0;
    for (int i = 0; i < direction_count; ++i) {
      std::optional<CutLink>& link = links[i];
      if (!link || component(i, face_axis(face)) != face_sign(face)) continue;
      if (!is_open && link->patch == face) link->drive = 0;
      if (has_role(faces_, *link, FaceRole::inlet)) missing += link->drive;
    }
    if (is_open) straight->drive -= static_cast<float>(missing);
  }

  const Voxels& voxels_;
  const Grid& grid_;
  const std::vector<Face>& faces_;
  const Units& units_;
};

/// Spreads over some links what they would add to the air or take from it.
void balance(std::vector<CutLink>& links, const Ranks& ranks,
             const std::function<bool(const CutLink&)>& belongs) {
  std::array<ExactSum, 2> sums;
  for (const CutLink& link : links) {
    if (!belongs(link)) continue;
    sums[0].add(link.drive);
    sums[1].add(std::abs(link.drive));
  }
  sums = ranks.sum(sums);
  const double net = sums[0].value();
  const double gross = sums[1].value();
  if (gross == 0) return;
  for (CutLink& link : links) {
    if (belongs(link)) link.drive -= static_cast<float>(net / gross * std::abs(link.drive));
  }
}

}  // namespace

BoundaryList list_boundary(const Voxels& voxels, const std::vector<Face>& faces, const Units& units) {
  const RowLister lister(voxels, faces, units);
  constexpr Index rows_per_job = 256;
  const Index rows = voxels.block.own.rows().count();
  std::vector<BoundaryList> pieces(ceil_div(rows, rows_per_job));
  parallel_for(std::ssize(pieces), [&](Index job) {
    for (Index row = job * rows_per_job; row < std::min(rows, (job + 1) * rows_per_job); ++row) {
      lister.list(row, pieces[job]);
    }
  });

  BoundaryList list;
  for (BoundaryList& piece : pieces) {
    for (BoundaryCell& cell : piece.cells) cell.first_link += std::ssize(list.links);
    list.cells.insert(list.cells.end(), piece.cells.begin(), piece.cells.end());
    list.links.insert(list.links.end(), piece.links.begin(), piece.links.end());
    piece = {};
  }
  for (int index = 0; index < face_count; ++index) {
    const Face& face = faces[index];
    // A sliding wall drags air from each cell to the next. Where a part stands on it, that chain may not
    // close.
    if (face.role() == FaceRole::moving_wall)
      balance(list.links, voxels.block.ranks, [&](const CutLink& link) { return link.patch == index; });
    if (face.role() == FaceRole::inlet) list.inflow += face.summary().net_inflow / units.flow_rate();
    if (face.role() == FaceRole::outlet) {
      Outlet& outlet = list.outlets[index];
      outlet.cell_count = face.summary().open_cells;
      outlet.set_density = outlet.density = face.summary().mean_pressure / units.pressure_per_density();
    }
  }
  if (std::none_of(faces.begin(), faces.end(),
                   [](const Face& face) { return face.role() == FaceRole::outlet; })) {
    balance(list.links, voxels.block.ranks,
            [&](const CutLink& link) { return has_role(faces, link, FaceRole::inlet); });
  }
  return list;
}

}  // namespace lbm
