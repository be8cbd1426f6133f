#include "solver/radiation/surfels.hpp"

#include <numeric>
#include <set>

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

int side_of(const Vec3& normal) {
  const int axis = dominant_axis(normal);
  return face_of(axis, normal[axis] < 0 ? -1 : 1);
}

auto place_of(const FacetHome& home, int patch, int side) {
  return std::tuple(patch, side, home.level, home.cell[2], home.cell[1], home.cell[0], home.is_in_sight);
}

/// The numbers from 0 up to `count`, in groups of equal `key(number)`. Both are in rising order.
template <class Key>
std::vector<std::vector<int>> grouped(Index count, const Key& key) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  std::vector<std::vector<int>> groups;
  for (const int number : order) {
    if (groups.empty() || key(groups.back().front()) != key(number)) groups.emplace_back();
    groups.back().push_back(number);
  }
  return groups;
}

/// Whether another part has a surface in the same place, and gets the links there.
bool is_overlaid(const Geometry& geometry, const Hit& hit, double cell_size) {
  const auto rank = [&](int part) { return std::pair(!geometry.lies_on_top[part], part); };
  const Vec3 step = 2e-4 * cell_size * hit.normal;
  bool is_beneath = false;
  geometry.surfaces.for_crossings(hit.point - step, step, 2, [&](int part, int /*face*/, double /*t*/) {
    is_beneath = is_beneath || rank(part) < rank(hit.surface - face_count);
  });
  return is_beneath;
}

Surfel join_pieces(const std::vector<PatchPiece>& pieces, const std::vector<int>& members) {
  double area = 0;
  Vec3 centre{};
  for (const int member : members) {
    const double own = length(area_vector(pieces[member].facet.corners));
    area += own;
    centre = centre + own / area * (pieces[member].facet.hit.point - centre);
  }
  const auto& [facet, patch] = pieces[std::ranges::min(
      members, {}, [&](int member) { return distance_to(pieces[member].facet.corners, centre); })];
  // Off the piece's rim, which may lie in a corner.
  const Vec3 point = nearest_on(facet.corners, centre);
  return {point + 0.01 * (facet.hit.point - point),
          facet.hit.normal,
          area,
          patch,
          facet.hit.triangle,
          facet.home,
          side_of(facet.hit.normal)};
}

}  // namespace

std::vector<PatchPiece> wetted_pieces(const Setup& setup, const VoxelLevels& levels, int surface) {
  const Geometry& geometry = *levels.front().geometry;
  const std::vector<Facet> facets =
      wetted_facets(setup, levels, surface, setup.domain.bounds().grown(setup.domain.cell_size));
  return parallel_collect<PatchPiece>(std::ssize(facets), [&](Index i, std::vector<PatchPiece>& found) {
    const Hit& hit = facets[i].hit;
    if (surface < face_count || (!geometry.is_open_end[surface - face_count][hit.triangle] &&
                                 !is_overlaid(geometry, hit, setup.domain.lattice(hit.level).cell_size)))
      add_patch_pieces(facets[i], geometry.patches, setup.domain.cell_size, found);
  });
}

Surfels::Surfels(const Setup& setup, const VoxelLevels& levels, const std::vector<bool>& is_patch_wanted)
    : setup_(setup), geometry_(levels.front().geometry) {
  std::set<int> surfaces;
  for (int patch = 0; patch < geometry_->patches.count(); ++patch) {
    if (is_patch_wanted[patch]) surfaces.insert(geometry_->patches[patch].surface);
  }
  std::vector<Surfel> own;
  for (const int surface : surfaces) {
    const std::vector<PatchPiece> pieces = wetted_pieces(setup, levels, surface);
    const auto key = [&](int i) {
      return place_of(pieces[i].facet.home, pieces[i].patch, side_of(pieces[i].facet.hit.normal));
    };
    for (const std::vector<int>& members : grouped(std::ssize(pieces), key)) {
      if (is_patch_wanted[pieces[members.front()].patch]) own.push_back(join_pieces(pieces, members));
    }
  }
  all_ = levels.front().block.ranks.gather<Surfel>(own);
  std::ranges::sort(all_, {}, [](const Surfel& each) { return place_of(each.home, each.patch, each.side); });
  tree_ = Bvh(static_cast<int>(count()), [&](int i) { return Bounds{all_[i].point, all_[i].point}; });
}

Vec3 Surfels::lookout(const Surfel& surfel) const {
  return surfel.point +
         std::ldexp(facet_clearance * setup_.domain.cell_size, -surfel.home.level) * surfel.normal;
}

std::vector<int> Surfels::within(const Vec3& point, double distance) const {
  std::vector<int> found;
  tree_.search([&](const Bounds& box) { return box.grown(distance).contains(point); },
               [&](int number) {
                 if (length(all_[number].point - point) < distance) found.push_back(number);
               });
  return found;
}

int Surfels::find(const Vec3& point, const Vec3& normal, int patch, const std::function<bool(int)>& counts,
                  double reach) const {
  const Lattice lattice = setup_.domain.lattice(setup_.level_at(point));
  const double cell = lattice.cell_size;
  const Vec3 centre = lattice.in_plane(point);
  const auto is_hidden = [&](int number) {
    const Vec3 eye = centre + facet_clearance * cell * normal;
    return geometry_->first_wall(eye, lookout(all_[number]) - eye).has_value();
  };
  const auto best = [&](bool minds_sight) {
    std::pair<double, int> least{Bounds::far, -1};
    double radius = reach * cell;
    const auto is_near = [&](const Bounds& box) {
      const Vec3 gap = box.nearest_to(centre) - centre;
      return dot(gap, gap) <= radius * radius;
    };
    tree_.search(is_near, [&](int number) {
      const Surfel& surfel = all_[number];
      const double distance = length(surfel.point - centre);
      const double facing = dot(surfel.normal, normal);
      if (distance > radius || facing <= 0 || (counts && !counts(number))) return;
      double score = distance + cell * (1 - facing + (surfel.patch == patch ? 0 : 2));
      if (minds_sight && score <= least.first && is_hidden(number)) score += cell;
      least = std::min(least, {score, number});
      radius = std::min(radius, least.first);
    });
    return least.second;
  };
  const int nearest = best(false);
  return nearest >= 0 && is_hidden(nearest) ? best(true) : nearest;
}

std::vector<int> Surfels::group_in_panels(double wanted) const {
  const int width = static_cast<int>(std::ceil(
      std::pow(static_cast<double>(count()) / wanted, 1.0 / std::max(1, setup_.domain.dimensions() - 1))));
  const std::vector<std::vector<int>> groups = grouped(count(), [&](int i) {
    const auto& [level, cell, is_in_sight] = all_[i].home;
    return place_of({level, {cell[0] / width, cell[1] / width, cell[2] / width}}, all_[i].patch,
                    all_[i].side);
  });
  // Each joins the first of its group that it sees, so that no panel reaches through a partition.
  std::vector<int> panels(count());
  std::vector<std::vector<int>> seeds(groups.size());
  parallel_for(std::ssize(groups), [&](Index group) {
    for (const int member : groups[group]) {
      const Vec3 eye = lookout(all_[member]);
      const auto seen = std::ranges::find_if(
          seeds[group], [&](int seed) { return !geometry_->first_wall(eye, lookout(all_[seed]) - eye); });
      panels[member] = static_cast<int>(seen - seeds[group].begin());
      if (seen == seeds[group].end()) seeds[group].push_back(member);
    }
  });
  for (std::size_t group = 0, first = 0; group < groups.size(); first += seeds[group++].size()) {
    for (const int member : groups[group]) panels[member] += static_cast<int>(first);
  }
  return panels;
}

}  // namespace lbm
