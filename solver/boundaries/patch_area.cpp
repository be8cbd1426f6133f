#include "solver/boundaries/patch_area.hpp"

#include "solver/base/parallel.hpp"
#include "solver/ranks/exact_total.hpp"
#include "solver/surfaces/shapes.hpp"

namespace lbm {
namespace {

Bounds region_of(const Setup& setup, const Patches::Patch& patch) {
  const std::optional<Mesh>& within = setup.boundaries[patch.boundary].within;
  return (within ? within->bounds() : setup.domain.bounds()).grown(0.01 * setup.domain.cell_size);
}

/// Cuts a facet wherever a patch may end in it.
std::vector<Polygon> cut_at_rims(const Facet& facet, const Patches& patches, double cell_size) {
  std::vector<Polygon> pieces{{facet.corners.begin(), facet.corners.end()}};
  const auto cut_by = [&](const Bounds& near, const Vec3& point, const Vec3& normal) {
    cut_polygons(pieces, point, (1 / cell_size) * normalized(normal), [&](const Polygon& piece) {
      Bounds bounds;
      for (const Vec3& corner : piece) bounds.take_in(corner);
      return bounds.overlaps(near);
    });
  };
  for (const Triangle& rim : patches.rims_near(facet.hit.surface, bounds_of(facet.corners))) {
    const Vec3 area = area_vector(rim);
    const Bounds near = bounds_of(rim).grown(0.01 * cell_size);
    // One that lies on the surface bounds the patch by its sides.
    const bool is_flush = length(cross(area, facet.hit.normal)) <= 1e-3 * length(area);
    if (!is_flush) cut_by(near, rim[0], area);
    for (int side = 0; side < 3 && is_flush; ++side)
      cut_by(near, rim[side], cross(rim[(side + 1) % 3] - rim[side], facet.hit.normal));
  }
  return pieces;
}

/// Adds a facet's share of a patch, if it has any.
void add_element(const Facet& facet, const Patches& patches, int patch, double cell_size,
                 std::vector<AreaElement>& elements) {
  AreaElement sum{};
  double total = 0;
  std::vector<PatchPiece> pieces;
  add_patch_pieces(facet, patches, cell_size, pieces);
  for (const auto& [piece, owner] : pieces) {
    if (owner != patch) continue;
    const Vec3 area = area_vector(piece.corners);
    total += length(area);
    sum = {sum.point + length(area) / total * (piece.hit.point - sum.point), sum.area + area};
  }
  if (total > 0) elements.push_back(sum);
}

}  // namespace

void add_patch_pieces(const Facet& facet, const Patches& patches, double cell_size,
                      std::vector<PatchPiece>& pieces) {
  for (const Polygon& polygon : cut_at_rims(facet, patches, cell_size)) {
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      Facet piece{{polygon[0], polygon[i - 1], polygon[i]}, facet.hit, facet.home};
      piece.hit.point = centroid(piece.corners);
      if (length(area_vector(piece.corners)) > 0) pieces.push_back({piece, patches.patch_at(piece.hit)});
    }
  }
}

std::vector<AreaElement> area_elements(const Setup& setup, const VoxelLevels& levels, int patch) {
  const Patches& patches = levels.front().patches();
  const std::vector<Facet> facets =
      wetted_facets(setup, levels, patches[patch].surface, region_of(setup, patches[patch]));
  return parallel_collect<AreaElement>(std::ssize(facets), [&](Index i, std::vector<AreaElement>& found) {
    add_element(facets[i], patches, patch, setup.domain.cell_size, found);
  });
}

double total_area(const std::vector<AreaElement>& elements, const Ranks& ranks) {
  std::vector<double> areas;
  for (const AreaElement& element : elements) areas.push_back(length(element.area));
  return exact_totals(areas, ranks).net;
}

Coverage coverage_of(const Geometry& geometry, int patch, const Hit& hit, double cell_size) {
  const Vec3 across = perpendicular_to(hit.normal);
  const std::array sides{across, cross(hit.normal, across), -1 * across, cross(across, hit.normal)};
  std::vector<AreaElement> elements;
  const auto add = [&](Polygon polygon, int triangle, const Vec3& normal) {
    for (const Vec3& side : sides)
      polygon = split(polygon, hit.point + cell_size / 2 * side, (1 / cell_size) * side)[0];
    for (std::size_t i = 2; i < polygon.size(); ++i)
      add_element({{polygon[0], polygon[i - 1], polygon[i]}, {hit.surface, triangle, hit.point, normal}},
                  geometry.patches, patch, cell_size, elements);
  };
  if (hit.surface < face_count) {
    Polygon wide;
    for (const Vec3& side : sides) wide.push_back(hit.point + cell_size * side);
    add(wide, -1, hit.normal);
  } else {
    const Surface& part = geometry.surfaces[hit.surface - face_count];
    const Bounds round = Bounds{hit.point, hit.point}.grown(0.71 * cell_size);
    part.tree().search(
        [&](const Bounds& box) { return box.overlaps(round); },
        [&](int face) {
          const Triangle triangle = part.mesh().triangle(face);
          const Vec3 area = area_vector(triangle);
          const double facing = dot(area, hit.normal);
          if (std::abs(facing) > 0.5 * length(area) && distance_to(triangle, hit.point) < 0.71 * cell_size)
            add({triangle.begin(), triangle.end()}, face, (facing > 0 ? 1 : -1) * normalized(area));
        });
  }
  double area = 0;
  Vec3 centre = hit.point;
  for (const AreaElement& element : elements) {
    const double own = std::abs(dot(element.area, hit.normal));
    area += own;
    centre = centre + own / area * (element.point - centre);
  }
  const double share = area / (cell_size * cell_size);
  constexpr double rounding = 1e-3;
  return share > 1 - rounding ? Coverage{1, hit.point} : Coverage{share < rounding ? 0 : share, centre};
}

std::map<int, double> covered_areas(const Setup& setup, const Geometry& geometry, int patch) {
  const int surface = geometry.patches[patch].surface;
  const Bounds region = region_of(setup, geometry.patches[patch]).overlap(setup.domain.bounds().grown(1e-9));
  const Mesh face = surface < face_count ? box_mesh(setup.domain.lattice().face(surface)) : Mesh{};
  const Mesh& mesh = surface < face_count ? face : geometry.surfaces[surface - face_count].mesh();
  const double clearance = facet_clearance * setup.finest_cell_size();
  const auto covering_part = [&](const AreaElement& element) {
    for (const double side : {clearance, -clearance}) {
      const Vec3 point = element.point + side * normalized(element.area);
      for (const int part : geometry.surfaces.parts_round(point)) {
        const Surface& other = geometry.surfaces[part];
        if (surface_of_part(part) != surface && setup.domain.bounds().contains(point) &&
            other.encloses(point) && !(setup.domain.air_at && other.encloses(*setup.domain.air_at)))
          return part;
      }
    }
    return -1;
  };
  std::vector<AreaElement> elements;
  for (int n = 0; n < std::ssize(mesh.faces) && !region.is_empty(); ++n) {
    slice_triangle(mesh.triangle(n), length(region.size()) / 50, region, [&](const Triangle& piece) {
      const Hit hit{surface, surface < face_count ? -1 : n, centroid(piece), normalized(area_vector(piece))};
      if (length(area_vector(piece)) > 0)
        add_element({piece, hit}, geometry.patches, patch, setup.domain.cell_size, elements);
    });
  }
  std::map<int, double> areas;
  for (const AreaElement& element : elements) areas[covering_part(element)] += length(element.area);
  areas.erase(-1);
  return areas;
}

}  // namespace lbm
