// The links of one direction lie on a family of parallel lines. Seen along them, the lines are the whole
// points of a plane, so each triangle is rasterised there and its depth says which link of a line it cuts.
// The work grows with the triangles and the cuts alone, and needs no search tree.
#include "solver/geometry/cut_finder.hpp"

#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

/// A point as seen along a direction: (u, v) names the line through it, and depth the place on that line.
struct Projected {
  double u, v, depth;
};

using Outline = Triple<Projected>;

/// The u that the outline covers within touching distance of a row.
Range span_near(const Outline& outline, double v) {
  Range span;
  for (int i = 0; i < 3; ++i) {
    const Projected& a = outline[i];
    const Projected& b = outline[(i + 1) % 3];
    if (std::abs(a.v - v) <= touching_distance) span.take_in(a.u);
    for (const double level : {v - touching_distance, v + touching_distance}) {
      if ((a.v < level) != (b.v < level)) span.take_in(a.u + (level - a.v) / (b.v - a.v) * (b.u - a.u));
    }
  }
  return span;
}

/// The depths at which a line passes through the triangle, or within touching distance of its rim. One that
/// lies in the triangle's plane enters at one edge and leaves at another.
Range depths_at(const Outline& outline, double u, double v, bool is_edge_on) {
  Vec3 weights;
  for (int i = 0; i < 3; ++i) {
    const Projected& a = outline[(i + 1) % 3];
    const Projected& b = outline[(i + 2) % 3];
    weights[i] = (a.u - u) * (b.v - v) - (a.v - v) * (b.u - u);
  }
  const double area = weights[0] + weights[1] + weights[2];
  const Vec3 depths{outline[0].depth, outline[1].depth, outline[2].depth};
  Range met;
  if (std::abs(area) >= 1e-9 && weights[0] * area >= 0 && weights[1] * area >= 0 && weights[2] * area >= 0) {
    met.take_in(dot(weights, depths) / area);
    if (!is_edge_on) return met;
  }
  for (int i = 0; i < 3; ++i) {
    const Projected& a = outline[i];
    const Projected& b = outline[(i + 1) % 3];
    const Vec3 edge{b.u - a.u, b.v - a.v, 0};
    const Vec3 arm{u - a.u, v - a.v, 0};
    const double t = nearest_share(edge, arm);
    const Vec3 miss = arm - t * edge;
    if (dot(miss, miss) <= touching_distance * touching_distance)
      met.take_in(a.depth + t * (b.depth - a.depth));
  }
  return met;
}

/// The cells of the whole grid that, moved by `period`, are a block's or their neighbours.
struct Window {
  Box cells;
  Cell period;

  bool is_near(const Triangle& triangle) const {
    return bounds_of(triangle).overlaps({to_vec3(cells.begin - Cell{1, 1, 1}), to_vec3(cells.end)});
  }
};

/// What cuts.
struct CuttingTriangle {
  int part, triangle;
  Vec3 area;

  bool is_seen_edge_on(int direction) const {
    return std::abs(dot(area, link_vector(direction))) <= touching_distance * length(area);
  }

  std::uint8_t squareness(int direction) const {
    if (is_seen_edge_on(direction)) return 0;
    return static_cast<std::uint8_t>(255 *
                                     std::abs(dot(normalized(area), normalized(link_vector(direction)))));
  }
};

/// The lines along one direction, which moves by +1 on `depth_axis_`.
class LineFamily {
 public:
  LineFamily(const Block& wider, const Block& block, const CellRuns& cells, const Window& window,
             int direction)
      : wider_(wider),
        block_(block),
        cells_(cells),
        window_(window),
        direction_(direction),
        depth_axis_(component(direction, 2) != 0   ? 2
                    : component(direction, 1) != 0 ? 1
                                                   : 0),
        u_axis_((depth_axis_ + 1) % 3),
        v_axis_((depth_axis_ + 2) % 3),
        u_slope_(component(direction, u_axis_)),
        v_slope_(component(direction, v_axis_)) {}

  void cut(const Triangle& triangle, const CuttingTriangle& cutter, std::vector<Cut>& cuts) const {
    Outline outline;
    Range rows;
    for (int i = 0; i < 3; ++i) {
      const double depth = triangle[i][depth_axis_];
      outline[i] = {triangle[i][u_axis_] - u_slope_ * depth, triangle[i][v_axis_] - v_slope_ * depth, depth};
      rows.take_in(outline[i].v);
    }
    const bool is_edge_on = cutter.is_seen_edge_on(direction_);
    const auto [v_begin, v_end] = lines_within(rows, v_axis_, v_slope_);
    for (int v = v_begin; v < v_end; ++v) {
      const auto [u_begin, u_end] = lines_within(span_near(outline, v), u_axis_, u_slope_);
      for (int u = u_begin; u < u_end; ++u) {
        const Range depths = depths_at(outline, u, v, is_edge_on);
        if (depths.lowest <= depths.highest) cut_line(u, v, depths.lowest, cutter, cuts);
        if (depths.lowest < depths.highest) cut_line(u, v, depths.highest, cutter, cuts);
      }
    }
  }

 private:
  /// The whole numbers that touch the interval and name lines through the window.
  std::pair<int, int> lines_within(const Range& interval, int axis, int slope) const {
    const Box& box = window_.cells;
    const double lowest = box.begin[axis] - slope * (slope > 0 ? box.end : box.begin)[depth_axis_];
    const double highest = box.end[axis] - slope * (slope > 0 ? box.begin : box.end)[depth_axis_];
    return {
        static_cast<int>(std::clamp(std::ceil(interval.lowest - touching_distance), lowest, highest)),
        static_cast<int>(std::clamp(std::floor(interval.highest + touching_distance) + 1, lowest, highest))};
  }

  /// A hit belongs to the cell that it lies in, so that only what is inside the domain counts.
  void cut_line(int u, int v, double depth, const CuttingTriangle& cutter, std::vector<Cut>& cuts) const {
    if (depth < -1 || depth > block_.whole.cells[depth_axis_]) return;
    const int below = static_cast<int>(std::floor(depth));
    for (const int place : {below, below + 1}) {
      Cell cell;
      cell[depth_axis_] = place;
      cell[u_axis_] = u + u_slope_ * place;
      cell[v_axis_] = v + v_slope_ * place;
      const double distance = std::abs(depth - place);
      if (distance > 0.5 + touching_distance || !window_.cells.holds(cell)) continue;
      if (distance > touching_distance) {
        add_from_both_ends(cuts, cell, place == below ? direction_ : opposite(direction_), distance, cutter);
        continue;
      }
      for (int direction = 0; direction < direction_count; ++direction) {
        if (direction != rest_direction) add_from_both_ends(cuts, cell, direction, 0, cutter);
      }
    }
  }

  /// Adds a cut, and the same one as seen from the other end of its link, where the block stores them.
  void add_from_both_ends(std::vector<Cut>& cuts, const Cell& in_whole, int direction, double fraction,
                          const CuttingTriangle& cutter) const {
    const auto add = [&](const Cell& in_wider, int towards, double distance) {
      const Cell cell = in_wider + wider_.origin - block_.origin;
      if (!block_.grid.holds(cell) || !cells_.holds(cell)) return;
      cuts.push_back({block_.grid.offset(cell), static_cast<float>(distance),
                      static_cast<std::uint16_t>(cutter.part), static_cast<std::uint8_t>(towards),
                      cutter.triangle, cutter.is_seen_edge_on(direction), cutter.squareness(direction)});
    };
    const Cell cell = in_whole + window_.period - wider_.origin;
    add(cell, direction, fraction);
    const Arrival other = wider_.grid.follow(cell, direction);
    if (other.survives) add(other.cell, opposite(other.direction), 1 - fraction);
  }

  const Block& wider_;
  const Block& block_;
  const CellRuns& cells_;
  Window window_;
  int direction_;
  int depth_axis_, u_axis_, v_axis_;
  int u_slope_, v_slope_;
};

}  // namespace

std::vector<Cut> find_cuts(const Block& block, const CellRuns& cells, const Mesh& mesh,
                           const std::vector<int>& triangles, int part) {
  // A link of the outermost ghosts may be cut in the cell beyond them.
  const Block wider(block.ranks, block.whole, block.partition, block.depth + 1, block.ranks.rank(),
                    block.lattice);
  std::vector<Window> windows;
  for (const Cell& period : wider.periods()) {
    const Box box = wider.grid.box().shifted(wider.origin - period).overlap(block.whole.box());
    if (!box.is_empty()) windows.push_back({box, period});
  }

  constexpr Index faces_per_job = 4096;
  constexpr int families = direction_count / 2;
  const Index face_total = std::ssize(triangles);
  std::vector<std::vector<Cut>> found(families * ceil_div(face_total, faces_per_job));
  parallel_for(std::ssize(found), [&](Index job) {
    const Index first = job / families * faces_per_job;
    for (const Window& window : windows) {
      const LineFamily family(wider, block, cells, window,
                              rest_direction + 1 + static_cast<int>(job % families));
      for (Index face = first; face < std::min(first + faces_per_job, face_total); ++face) {
        const Triangle triangle = mesh.triangle(triangles[face]);
        if (window.is_near(triangle))
          family.cut(triangle, {part, triangles[face], area_vector(triangle)}, found[job]);
      }
    }
  });
  return joined(found);
}

}  // namespace lbm
