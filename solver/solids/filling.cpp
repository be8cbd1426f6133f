#include "solver/solids/filling.hpp"

#include <numbers>

#include "solver/geometry/sampling.hpp"

namespace lbm {
namespace {

/// The one that crosses most of the surface, and so runs across fins and plates.
int axis_of_lines(const Domain& domain, const Mesh& mesh) {
  Vec3 shadows{};
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    const Vec3 area = area_vector(mesh.triangle(face));
    for (int axis = 0; axis < 3; ++axis)
      shadows[axis] += domain.ratio()[axis] == 1 ? 0 : std::abs(area[axis]);
  }
  return dominant_axis(shadows);
}

/// A piece of surface that runs along the lines, and how thick the body behind it is.
struct SlenderPiece {
  Triangle corners;
  double thickness;
};

/// By column, those of bodies that are thinner than an element.
std::map<Cell, std::vector<SlenderPiece>> slender_pieces(const Matter& matter, const Surface& surface,
                                                         int part, const SolidGrid& grid, int axis) {
  using Placed = std::pair<Cell, SlenderPiece>;
  const std::vector<Placed> found =
      parallel_collect<Placed>(std::ssize(surface.mesh().faces), [&](Index face, std::vector<Placed>& own) {
        const Triangle triangle = surface.mesh().triangle(static_cast<int>(face));
        const Vec3 normal = normalized(area_vector(triangle));
        if (matter.is_sheet(part, static_cast<int>(face)) || !(std::abs(normal[axis]) < 0.75)) return;
        grid.cut(triangle, 2 * grid.spacing(), 0, [&](const Triangle& piece) {
          double thickness = grid.spacing();
          for (const Vec3& way : {normal, -1 * normal}) {
            surface.for_crossings(centroid(piece), way, thickness, [&](int /*face*/, double t) {
              if (t > 1e-4 * grid.spacing()) thickness = std::min(thickness, t);
            });
          }
          Cell column = grid.locate(centroid(piece)).first;
          column[axis] = 0;
          if (thickness < grid.spacing()) own.push_back({column, {piece, thickness}});
        });
      });
  std::map<Cell, std::vector<SlenderPiece>> by_column;
  for (const auto& [column, piece] : found) by_column[column].push_back(piece);
  return by_column;
}

/// Finds the material exactly along lines through one column of elements. They lie closer where it is
/// slender.
class ColumnFiller {
 public:
  ColumnFiller(const Matter& matter, const SurfaceSet& surfaces, int part, const SolidGrid& grid, int axis,
               const Cell& column)
      : matter_(matter),
        surfaces_(surfaces),
        part_(part),
        grid_(grid),
        axis_(axis),
        first_((axis + 1) % 3),
        second_((axis + 2) % 3),
        column_(column),
        squares_(64 * Box{{}, grid.counts()}.number(column)) {}

  Filling fill(std::span<const SlenderPiece> pieces) {
    add_square({}, 1, pieces);
    const std::array whole = grid_.whole_element();
    for (auto& [element, points] : filling_) {
      double volume = 0;
      for (const MaterialPoint& point : points) volume += point.volume;
      if (volume > (1 - 1e-6) * grid_.element_volume()) points.assign(whole.begin(), whole.end());
    }
    return std::move(filling_);
  }

 private:
  /// As seen along the lines.
  double distance_to_rim(Triangle corners, const Vec3& point) const {
    for (Vec3& corner : corners) corner[axis_] = point[axis_];
    double least = Bounds::far;
    for (int side = 0; side < 3; ++side) {
      const Vec3 way = corners[(side + 1) % 3] - corners[side];
      const double share = nearest_share(way, point - corners[side]);
      least = std::min(least, length(corners[side] + share * way - point));
    }
    return least;
  }

  /// Of the column's cross-section, from 0 to 1.
  void add_square(const Vec3& corner, double side, std::span<const SlenderPiece> pieces) {
    constexpr double least_side = 1.0 / 64;
    const Vec3 centre = grid_.point_in(column_, corner + side / 2 * Vec3{1, 1, 1});
    const double width = side * grid_.spacing();
    std::vector<SlenderPiece> near;
    std::ranges::copy_if(pieces, std::back_inserter(near), [&](const SlenderPiece& piece) {
      return side > least_side && piece.thickness < width &&
             distance_to_rim(piece.corners, centre) < 0.71 * width;
    });
    for (int quarter = 0; quarter < 4 && !near.empty(); ++quarter) {
      Vec3 own = corner;
      own[first_] += (quarter & 1) != 0 ? side / 2 : 0;
      own[second_] += (quarter & 2) != 0 ? side / 2 : 0;
      add_square(own, side / 2, near);
    }
    if (!near.empty()) return;
    // A Fibonacci lattice. Each square shifts it, so that no plate along the lines is met too seldom or too
    // often.
    constexpr int lines = 34;
    constexpr int stride = 21;
    const Vec3 shift = even_point_in({{}, {1, 1, 1}}, ++squares_);
    for (int line = 0; line < lines; ++line) {
      Vec3 place{};
      place[first_] = corner[first_] + side * (line + shift[0]) / lines;
      place[second_] = corner[second_] + side * (line * stride % lines + shift[1]) / lines;
      add_line(place, side * side / lines);
    }
  }

  void add_line(Vec3 place, double share) {
    const int count = grid_.counts()[axis_];
    const Vec3 start = grid_.point_in(column_, place);
    Vec3 way{};
    way[axis_] = grid_.bounds().size()[axis_] / count;
    std::vector<double> ends{0, static_cast<double>(count)};
    surfaces_.for_crossings(start, way, count,
                            [&](int /*part*/, int /*face*/, double t) { ends.push_back(t); });
    std::ranges::sort(ends);
    for (std::size_t n = 1; n < ends.size(); ++n) {
      if (ends[n] - ends[n - 1] < 1e-9 || !matter_.is_of(part_, start + (ends[n - 1] + ends[n]) / 2 * way))
        continue;
      Cell element = column_;
      for (element[axis_] = static_cast<int>(ends[n - 1]); element[axis_] < ends[n] - 1e-9;
           ++element[axis_]) {
        const double from = std::max(ends[n - 1] - element[axis_], 0.0);
        const double span = std::min(ends[n] - element[axis_], 1.0) - from;
        for (const double side : {-0.5, 0.5}) {
          place[axis_] = from + span * (0.5 + side * std::numbers::inv_sqrt3);
          if (span > 1e-9) filling_[element].push_back({place, span / 2 * share * grid_.element_volume()});
        }
      }
    }
  }

  const Matter& matter_;
  const SurfaceSet& surfaces_;
  int part_;
  const SolidGrid& grid_;
  int axis_, first_, second_;
  Cell column_;
  Index squares_;
  Filling filling_;
};

}  // namespace

std::vector<Filling> fill_bodies(const Setup& setup, const Matter& matter, const SurfaceSet& surfaces,
                                 int part, const SolidGrid& grid) {
  if (surfaces[part].volume() == 0) return {};
  const int axis = axis_of_lines(setup.domain, surfaces[part].mesh());
  const std::map<Cell, std::vector<SlenderPiece>> slender =
      slender_pieces(matter, surfaces[part], part, grid, axis);
  Box columns{{}, grid.counts()};
  columns.end[axis] = 1;
  std::vector<Filling> fillings(columns.count());
  parallel_for(std::ssize(fillings), [&](Index i) {
    const auto pieces = slender.find(columns.cell(i));
    fillings[i] = ColumnFiller(matter, surfaces, part, grid, axis, columns.cell(i))
                      .fill(pieces == slender.end() ? std::span<const SlenderPiece>() : pieces->second);
  });
  return fillings;
}

Filling fill_sheets(const Matter& matter, const Geometry& geometry, int part, const SolidGrid& grid) {
  const Mesh& mesh = geometry.surfaces[part].mesh();
  Filling filling;
  for (int face = 0; face < std::ssize(mesh.faces); ++face) {
    if (!matter.is_sheet(part, face) || geometry.is_open_end[part][face]) continue;
    grid.cut(mesh.triangle(face), 2 * grid.spacing(), 0, [&](const Triangle& piece) {
      const Vec3 centre = centroid(piece);
      const Vec3 step = matter.tolerance() * normalized(area_vector(piece));
      if (matter.is_displaced(part, centre + step) && matter.is_displaced(part, centre - step)) return;
      for (const Vec3& corner : piece) {
        const auto [element, place] = grid.locate(0.5 * (centre + corner));
        filling[element].push_back({place, matter.thickness(part) * length(area_vector(piece)) / 3});
      }
    });
  }
  return filling;
}

}  // namespace lbm
