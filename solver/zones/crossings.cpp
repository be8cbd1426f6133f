#include "solver/zones/crossings.hpp"

#include <algorithm>

namespace lbm {

std::vector<Line> ways_through(const Mesh& shape) {
  std::vector<Vec3> areas;
  for (int face = 0; face < std::ssize(shape.faces); ++face)
    areas.push_back(area_vector(shape.triangle(face)));
  std::stable_sort(areas.begin(), areas.end(),
                   [](const Vec3& a, const Vec3& b) { return length(a) > length(b); });
  std::vector<std::pair<double, Vec3>> ways;
  for (const Vec3& area : areas) {
    const auto is_like_it = [&](const auto& way) {
      return std::abs(dot(way.second, area)) >= 0.1 * length(area);
    };
    if (length(area) == 0 || std::any_of(ways.begin(), ways.end(), is_like_it)) continue;
    const double largest = *std::max_element(area.begin(), area.end(),
                                             [](double a, double b) { return std::abs(a) < std::abs(b); });
    const Vec3 way = normalized(largest * area);
    Bounds extent;
    for (const Vec3& vertex : shape.vertices) extent.take_in(Vec3{dot(vertex, way)});
    ways.emplace_back(extent.size()[0], way);
  }
  std::stable_sort(ways.begin(), ways.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  std::vector<Line> lines;
  for (const auto& [extent, way] : ways) lines.push_back({{}, way});
  return lines;
}

Crossings::Crossings(const Zone& zone, const Line& axis, const Setup& setup, const Lattice& lattice)
    : zone_(zone),
      axis_(axis),
      domain_(setup.domain),
      lattice_(lattice),
      surface_(zone.shape, Holes::close),
      bounds_(zone.shape.bounds()),
      least_thickness_(zone.fan ? 2 : 1) {
  for (const BoundaryCondition& boundary : setup.boundaries) {
    for (const int face : boundary.faces) margins_[face] = passes_air(boundary) ? 1 : margins_[face];
  }
}

Bounds Crossings::reach() const {
  Bounds wide = bounds_.grown(3 * lattice_.cell_size);
  const Bounds all = domain_.bounds();
  for (int a = 0; a < 3; ++a) {
    if (!domain_.periodic[a] || (wide.min[a] > all.min[a] && wide.max[a] < all.max[a])) continue;
    wide.min[a] = std::min(wide.min[a], all.min[a]);
    wide.max[a] = std::max(wide.max[a], all.max[a]);
  }
  return wide;
}

Vec3 Crossings::axis_at(const Vec3& point) const {
  const Vec3 axis = normalized(axis_.to - axis_.from);
  if (!zone_.is_radial) return axis;
  const Vec3 arm = point - axis_.from;
  return normalized(arm - dot(arm, axis) * axis);
}

std::optional<std::array<double, 2>> Crossings::nearest_chord(const Vec3& point, const Vec3& axis) const {
  const Vec3 step = lattice_.cell_size * axis;
  const double back = zone_.is_radial
                          ? dot(point - axis_.from, axis) / lattice_.cell_size
                          : (length(bounds_.size()) + length(point - bounds_.min)) / lattice_.cell_size + 2;
  std::vector<double> ends;
  std::vector<std::array<double, 2>> chords;
  if (surface_.encloses(point - back * step)) ends.push_back(-back);
  surface_.for_crossings(point - back * step, step, Bounds::far, [&](int face, double t) {
    if (surface_.is_sheet(face)) chords.push_back({t - back, t - back});
    if (!surface_.is_sheet(face)) ends.push_back(t - back);
  });
  std::sort(ends.begin(), ends.end());
  for (std::size_t i = 1; i < ends.size(); ++i) {
    if (ends[i] - ends[i - 1] < 1e-9 || !surface_.encloses(point + (ends[i - 1] + ends[i]) / 2 * step))
      continue;
    const bool goes_on = !chords.empty() && std::abs(ends[i - 1] - chords.back()[1]) < 1e-6;
    if (!goes_on) chords.push_back({ends[i - 1], 0});
    chords.back()[1] = ends[i];
  }
  const auto is_nearer = [](const auto& a, const auto& b) {
    return std::max(a[0], -a[1]) < std::max(b[0], -b[1]);
  };
  if (chords.empty()) return std::nullopt;
  return *std::min_element(chords.begin(), chords.end(), is_nearer);
}

std::optional<Passage> Crossings::at(const Vec3& point) const {
  std::optional<Passage> nearest = in_this_period(point);
  for (int a = 0; a < 3; ++a) {
    if (!domain_.periodic[a] || zone_.is_radial || std::abs(axis_at(point)[a]) < 0.999) continue;
    for (const int sign : {-1, 1}) {
      const std::optional<Passage> other =
          in_this_period(point + domain_.size()[a] * link_vector(along(a, sign)));
      if (other && (!nearest || std::abs(other->level) < std::abs(nearest->level))) nearest = other;
    }
  }
  return nearest;
}

std::optional<Passage> Crossings::in_this_period(const Vec3& point) const {
  const Vec3 aside = point + lattice_.nudge();
  Passage passage{axis_at(zone_.is_radial ? aside : point)};
  const Vec3& axis = passage.axis;
  const auto chord = nearest_chord(aside, axis);
  if (!chord) return std::nullopt;

  // What would be spread beyond a closed face moves inside, and has a cell on either side of its middle.
  double entry = -Bounds::far;
  double exit = Bounds::far;
  std::array<double, 2> margins{};
  const Vec3 place = lattice_.to_lattice(aside);
  for (int a = 0; a < 3; ++a) {
    if (std::abs(axis[a]) < 0.999) continue;
    const double first = (-0.5 - place[a]) / axis[a];
    const double second = (lattice_.cells[a] - 0.5 - place[a]) / axis[a];
    entry = std::min(first, second);
    exit = std::max(first, second);
    margins = {margins_[face_of(a, axis[a] > 0 ? -1 : 1)], margins_[face_of(a, axis[a] > 0 ? 1 : -1)]};
    if (domain_.periodic[a]) margins = {-Bounds::far, -Bounds::far};
  }
  double begin = std::max((*chord)[0], entry);
  double end = std::min((*chord)[1], exit);
  if (end - begin < -1e-3) return std::nullopt;
  passage.thickness = std::max(0.0, end - begin);
  begin = std::max(begin, entry += margins[0]);
  end = std::min(end, exit -= margins[1]);
  const double half = std::max(end - begin, least_thickness_) / 2;
  const double room = std::max(half, 1.0);
  passage.level = -std::min(std::max((begin + end) / 2, entry + room), exit - room);
  if (std::abs(passage.level) > half + 1) return std::nullopt;

  const double half_cell = (std::abs(axis[0]) + std::abs(axis[1]) + std::abs(axis[2])) / 2;
  const double overlap =
      std::min(passage.level + half_cell, half) - std::max(passage.level - half_cell, -half);
  passage.cover = overlap > 1e-3 ? overlap / (2 * half_cell) : 0;
  passage.share = passage.cover / (2 * half);
  return passage;
}

}  // namespace lbm
