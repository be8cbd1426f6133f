#include "solver/zones/crossings.hpp"

#include <algorithm>

#include "solver/boundaries/patches.hpp"

namespace lbm {

Crossings::Crossings(const Zone& zone, const Setup& setup)
    : zone_(zone),
      domain_(setup.domain),
      surface_(zone.shape, Holes::close),
      bounds_(zone.shape.bounds()),
      least_thickness_(zone.fan ? 2 : 1) {
  for (const BoundaryCondition& boundary : setup.boundaries) {
    for (const int face : boundary.faces)
      margins_[face] = role_of(boundary) == Role::pressure ? 1 : margins_[face];
  }
}

Bounds Crossings::reach() const { return bounds_.grown(3 * domain_.cell_size); }

Vec3 Crossings::axis_at(const Vec3& point) const {
  if (!zone_.axis) {
    const Vec3 size = bounds_.size();
    return link_vector(along(static_cast<int>(std::min_element(size.begin(), size.end()) - size.begin()), 1));
  }
  const Vec3 axis = normalized(zone_.axis->to - zone_.axis->from);
  if (!zone_.is_radial) return axis;
  const Vec3 arm = point - zone_.axis->from;
  return normalized(arm - dot(arm, axis) * axis);
}

std::optional<std::array<double, 2>> Crossings::nearest_chord(const Vec3& point, const Vec3& axis) const {
  const Vec3 step = domain_.cell_size * axis;
  const double back = zone_.is_radial ? dot(point - zone_.axis->from, axis) / domain_.cell_size
                                      : length(reach().size()) / domain_.cell_size + 2;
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
  // Off the lines on which a shape's faces and edges tend to lie.
  const Vec3 aside = point + domain_.cell_size * Vec3{1.1e-5, 1.7e-5, 2.3e-5};
  Passage passage{axis_at(zone_.is_radial ? aside : point)};
  const Vec3& axis = passage.axis;
  const auto chord = nearest_chord(aside, axis);
  if (!chord) return std::nullopt;

  // What would be spread beyond a closed face moves inside, and has a cell on either side of its middle.
  double entry = -Bounds::far;
  double exit = Bounds::far;
  std::array<double, 2> margins{};
  const Vec3 place = domain_.to_lattice(aside);
  for (int a = 0; a < 3; ++a) {
    if (domain_.periodic[a] || std::abs(axis[a]) < 0.999) continue;
    const double first = (-0.5 - place[a]) / axis[a];
    const double second = (domain_.cells[a] - 0.5 - place[a]) / axis[a];
    entry = std::min(first, second);
    exit = std::max(first, second);
    margins = {margins_[face_of(a, axis[a] > 0 ? -1 : 1)], margins_[face_of(a, axis[a] > 0 ? 1 : -1)]};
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
