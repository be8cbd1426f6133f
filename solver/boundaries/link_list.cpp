#include "solver/boundaries/link_list.hpp"

#include <limits>

#include "solver/base/parallel.hpp"
#include "solver/boundaries/patch_area.hpp"
#include "solver/grid/face_cells.hpp"

namespace lbm {
namespace {

std::uint16_t stored_fraction(double fraction) {
  return static_cast<std::uint16_t>(std::lround(std::clamp(fraction, 0.0, 1.0) / CutLink::fraction_unit));
}

/// A LinkList of some rows, whose sites are not yet sorted by patch.
struct Piece {
  std::vector<BoundaryCell> cells;
  std::vector<CutLink> links;
  std::vector<std::pair<int, BoundaryPoint>> sites;
};

class RowLister {
 public:
  explicit RowLister(const Voxels& voxels)
      : voxels_(voxels), block_(voxels.block), grid_(voxels.block.grid), patches_(voxels.patches()) {}

  void list(Index row, Piece& piece) const {
    Cell cell = block_.own.rows().start(row);
    std::span<const Cut> cuts = voxels_.cuts.in_row(grid_.offset(cell) / grid_.pitch());
    for (const CellRun& run : voxels_.active.in_row(cell)) {
      for (cell[0] = run.begin; cell[0] < std::min(run.end, block_.own.end[0]); ++cell[0]) {
        const Index offset = grid_.offset(cell);
        while (!cuts.empty() && cuts.front().offset < offset) cuts = cuts.subspan(1);
        std::size_t own = 0;
        while (own < cuts.size() && cuts[own].offset == offset) ++own;
        if (cell[0] >= block_.own.begin[0] && (own > 0 || is_at_closed_side(grid_, cell))) {
          list_cell(cell, cuts.first(own), piece);
        }
        cuts = cuts.subspan(own);
      }
    }
  }

 private:
  struct Link {
    /// Negative if it is not cut.
    int patch = -1;
    double fraction = 0.5;
    Hit hit{};
    /// The part of its direction along which a moving surface pushes.
    Vec3 pushing{};
    Index number = -1;
    double share = 1, cover = 1;
  };
  using Links = std::array<Link, direction_count>;

  void list_cell(const Cell& cell, std::span<const Cut> cuts, Piece& piece) const {
    BoundaryCell entry{grid_.offset(cell), std::ssize(piece.links), 0, 0, 0};
    Links links;
    for (const Cut& cut : cuts) {
      links[cut.direction] = part_link(cut);
      const Arrival other = grid_.follow(cell, cut.direction);
      if (other.survives && voxels_.is_active(other.cell)) entry.leaking |= bit(cut.direction);
    }
    for (int i = 0; i < direction_count; ++i) {
      if (links[i].patch < 0) links[i] = face_link(cell, i);
    }
    for (int i = 0; i < rest_direction; ++i) keep_apart(links[i], links[opposite(i)]);
    std::array<int, face_count> owners{};
    for (int face = 0; face < face_count; ++face) owners[face] = links[outward(face)].patch;
    for (int face = 0; face < face_count; ++face) cover_by_inlets(links[outward(face)], owners);
    for (int i = 0; i < direction_count; ++i) {
      Link& link = links[i];
      if (link.patch < 0) continue;
      follow_straight_link(link, links);
      if (moving_axes(i) > 1) share_inlet_rim(link, i, links);
      const Role role = patches_[link.patch].role;
      link.number = std::ssize(piece.links);
      entry.cut |= bit(i);
      if (role == Role::pressure) entry.outlet |= bit(i);
      piece.links.push_back({0, stored_fraction(link.fraction), static_cast<std::uint16_t>(link.patch)});
      if (role != Role::resting_wall && (role != Role::velocity || link.hit.surface >= face_count)) {
        piece.sites.emplace_back(link.patch, site_of(link, cell, i));
      }
    }
    for (int face = 0; face < face_count; ++face) list_inlet_side(cell, face, links, piece);
    list_side_walls(cell, links, piece);
    if (entry.outlet != 0) find_outward_normals(links, entry, piece);
    piece.cells.push_back(entry);
  }

  /// Two opposite links that both end at their cell's very centre, as in a corner, hand their populations to
  /// and fro past the collision. In a duct that blows up while their fractions add up to less than 0.05; this
  /// leaves them twice that.
  static void keep_apart(Link& link, Link& opposite_link) {
    constexpr double least = 0.1;
    if (link.fraction < least && opposite_link.fraction < least)
      link.fraction = opposite_link.fraction = least;
  }

  /// A cell has room for one normal that is askew to the grid: that of its most nearly straight link to such
  /// an outlet. Links round a corner from that one take the nearest axis.
  static void find_outward_normals(const Links& links, BoundaryCell& entry, Piece& piece) {
    constexpr double longest = std::numeric_limits<std::int8_t>::max();
    const auto is_askew = [](const Hit& hit) {
      return hit.triangle >= 0 && !lies_along(dominant_axis(hit.normal), hit.normal);
    };
    Vec3 way{};
    double straightest = 0;
    for (int i = 0; i < direction_count; ++i) {
      if (!contains(entry.outlet, i) || !is_askew(links[i].hit)) continue;
      const double cosine = -dot(links[i].hit.normal, normalized(link_vector(i)));
      if (cosine <= straightest) continue;
      straightest = cosine;
      way = -1 * links[i].hit.normal;
    }
    for (int axis = 0; axis < 3; ++axis)
      entry.oblique_normal[axis] = static_cast<std::int8_t>(std::lround(longest * way[axis]));
    for (int i = 0; i < direction_count; ++i) {
      if (!contains(entry.outlet, i)) continue;
      const Vec3 own = -1 * links[i].hit.normal;
      const int axis = dominant_axis(own);
      const bool shares_way = is_askew(links[i].hit) && dot(own, way) > std::abs(own[axis]) - 0.01;
      // The outlets get their numbers later.
      piece.links[links[i].number].make_outlet(
          0, shares_way ? CutLink::askew : face_of(axis, own[axis] > 0 ? 1 : -1));
    }
  }

  BoundaryPoint site_of(const Link& link, const Cell& cell, int direction) const {
    const bool slides = patches_[link.patch].role == Role::moving_wall;
    return {link.hit,
            cell,
            direction,
            link.number,
            6 * weight(direction) * (slides ? link.pushing : link_vector(direction)),
            link.share,
            link.cover};
  }

  Link part_link(const Cut& cut) const {
    if (!patches_.is_claimed(surface_of_part(cut.part)))
      return {surface_of_part(cut.part), cut.wall_fraction()};
    const Hit hit = patches_.hit_of(block_, cut);
    const Vec3 link = link_vector(cut.direction);
    return {patches_.patch_at(hit), cut.wall_fraction(), hit, link - dot(link, hit.normal) * hit.normal};
  }

  Link face_link(const Cell& cell, int direction) const {
    Link link{.pushing = link_vector(direction)};
    for (int axis = 0; axis < 3; ++axis) {
      const int sign = component(direction, axis);
      if (grid_.hop(axis, cell[axis], sign).survives) continue;
      const Hit hit = patches_.hit_at_face(block_, cell, direction, face_of(axis, sign));
      const int patch = patches_.patch_at(hit);
      // Where two sliding walls meet, neither pushes air through the other.
      if (patches_[patch].role == Role::moving_wall) link.pushing[axis] = 0;
      if (link.patch >= 0 && patches_[patch].role >= patches_[link.patch].role) continue;
      link.patch = patch;
      link.hit = hit;
    }
    return link;
  }

  /// Air passes a face only in cells whose link straight through it lets it.
  void follow_straight_link(Link& link, const Links& links) const {
    const Patches::Patch& patch = patches_[link.patch];
    if (patch.surface >= face_count || (patch.role != Role::velocity && patch.role != Role::pressure)) return;
    const int straight = links[outward(patch.surface)].patch;
    link.patch = patches_[straight].surface == patch.surface ? straight : patch.surface;
  }

  /// A link along an axis belongs to the inlet that has the most of the surface round it, if one has any. But
  /// an inlet that already owns another of them keeps off the wall beside it, of which its shape tends to
  /// take in a sliver.
  void cover_by_inlets(Link& link, const std::array<int, face_count>& owners) const {
    if (link.patch < 0 || link.hit.is_edge_on || !patches_.is_claimed(patches_[link.patch].surface)) return;
    const Role role = patches_[link.patch].role;
    const double cell_size = block_.lattice.cell_size;
    const Hit hit = link.hit;
    const int first_owner = link.patch;
    double most = 0;
    for (const int patch : patches_.inlets_near(hit.surface, Bounds{hit.point, hit.point}.grown(cell_size))) {
      if (patch != first_owner && (role != Role::resting_wall || std::ranges::count(owners, patch) > 0))
        continue;
      const auto [share, centre] = coverage_of(*voxels_.geometry, patch, hit, cell_size);
      if (share <= most) continue;
      link.patch = patch;
      link.hit.point = centre;
      link.share = link.cover = most = share;
    }
  }

  /// A diagonal link goes with its cell's link straight at the surface. With all of an inlet's or none, as
  /// the rim happens to fall, a narrow jet would be pinched, or spray along the diagonals.
  void share_inlet_rim(Link& link, int direction, const Links& links) const {
    const int surface = patches_[link.patch].surface;
    if (!patches_.is_claimed(surface) || link.hit.is_edge_on) return;
    const int axis = dominant_axis(link.hit.normal);
    const Link& straight = links[along(axis, component(direction, axis))];
    const auto blows = [&](const Link& each) { return patches_[each.patch].role == Role::velocity; };
    if (straight.patch >= 0 && patches_[straight.patch].surface == surface &&
        dot(straight.hit.normal, link.hit.normal) > 0.7 && (blows(straight) || blows(link))) {
      link.patch = straight.patch;
      link.cover = straight.cover;
    }
    const double cell_size = block_.lattice.cell_size;
    const std::vector<int> inlets =
        patches_.inlets_near(surface, Bounds{link.hit.point, link.hit.point}.grown(2 * cell_size));
    if (std::ranges::find(inlets, link.patch) == inlets.end()) return;
    const auto [share, centre] = coverage_of(*voxels_.geometry, link.patch, link.hit, cell_size);
    link.share = share;
    link.hit.point = share > 0 || straight.patch != link.patch ? centre : straight.hit.point;
  }

  /// An inlet on a part gives a cell at a wall what that can carry on, and not what its links happen to meet.
  void list_side_walls(const Cell& cell, const Links& links, Piece& piece) const {
    const Link* inlet = nullptr;
    double straightest = 0;
    for (int i = 0; i < direction_count; ++i) {
      const Link& link = links[i];
      if (link.patch < 0 || patches_[link.patch].role != Role::velocity || link.hit.surface < face_count)
        continue;
      const double cosine = -dot(link.hit.normal, normalized(link_vector(i)));
      if (cosine <= straightest) continue;
      straightest = cosine;
      inlet = &link;
    }
    if (inlet == nullptr) return;
    Vec3 sum{};
    for (int i = 0; i < direction_count; ++i) {
      if (links[i].patch < 0 || patches_[links[i].patch].role != Role::resting_wall) continue;
      if (std::abs(dot(hit_along(voxels_, cell, i).normal, inlet->hit.normal)) < 0.7)
        sum = sum + 6 * weight(i) * link_vector(i);
    }
    const auto site = std::find_if(piece.sites.rbegin(), piece.sites.rend(),
                                   [&](const auto& each) { return each.second.link == inlet->number; });
    if (site != piece.sites.rend()) site->second.link_weight = site->second.link_weight + sum;
  }

  void list_inlet_side(const Cell& cell, int face, const Links& links, Piece& piece) const {
    const int patch = links[outward(face)].patch;
    if (patch < 0 || patches_[patch].surface != face || patches_[patch].role != Role::velocity) return;
    for (int i = 0; i < direction_count; ++i) {
      if (component(i, face_axis(face)) != face_sign(face)) continue;
      const Patches::Patch& owner = patches_[links[i].patch];
      const bool is_ours = owner.boundary == patches_[patch].boundary && owner.surface < face_count;
      const Link& straight = links[outward(face)];
      Link link{.patch = patch,
                .hit = patches_.hit_at_face(block_, cell, i, face),
                .number = is_ours ? links[i].number : -1,
                .share = links[i].share,
                .cover = straight.cover};
      if (links[i].patch == patch || straight.cover < 1)
        link.hit.point = (links[i].patch == patch ? links[i] : straight).hit.point;
      BoundaryPoint site = site_of(link, cell, i);
      // A belt that runs through the face feeds this link already.
      if (patches_.slides_along(face_axis(face), links[i].patch)) site.link_weight = {};
      piece.sites.emplace_back(patch, site);
    }
  }

  const Voxels& voxels_;
  const Block& block_;
  const Grid& grid_;
  const Patches& patches_;
};

}  // namespace

LinkList list_links(const Voxels& voxels) {
  const RowLister lister(voxels);
  constexpr Index rows_per_job = 256;
  const Index rows = voxels.block.own.rows().count();
  std::vector<Piece> pieces(ceil_div(rows, rows_per_job));
  parallel_for(std::ssize(pieces), [&](Index job) {
    for (Index row = job * rows_per_job; row < std::min(rows, (job + 1) * rows_per_job); ++row)
      lister.list(row, pieces[job]);
  });

  LinkList list;
  list.sites.resize(voxels.patches().count());
  for (Piece& piece : pieces) {
    for (BoundaryCell& cell : piece.cells) cell.first_link += std::ssize(list.links);
    for (auto& [patch, site] : piece.sites) {
      if (site.link >= 0) site.link += std::ssize(list.links);
      list.sites[patch].push_back(site);
    }
    list.cells.insert(list.cells.end(), piece.cells.begin(), piece.cells.end());
    list.links.insert(list.links.end(), piece.links.begin(), piece.links.end());
    piece = {};
  }
  return list;
}

}  // namespace lbm
