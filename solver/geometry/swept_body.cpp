#include "solver/geometry/swept_body.hpp"

#include <numeric>

#include "solver/base/parallel.hpp"
#include "solver/setup/signal.hpp"

namespace lbm {
namespace {

bool turn_alike(const Rotation& one, const Rotation& other, double cell_size) {
  const Vec3 axis = normalized(one.axis);
  if (length(cross(axis, other.centre - one.centre)) > 1e-3 * cell_size) return false;
  const std::vector<double> times = telling_times(joined<double>({one.speed.marks, other.speed.marks}));
  return std::ranges::equal(one.speed.at_times(times), other.speed.at_times(times), [&](double a, double b) {
    return !(length(a * axis - b * normalized(other.axis)) > 1e-6 * std::abs(a));
  });
}

}  // namespace

std::vector<std::vector<int>> spinning_groups(const Setup& setup) {
  std::vector<int> parts(setup.parts.size());
  std::iota(parts.begin(), parts.end(), 0);
  std::ranges::sort(parts, {}, [&](int part) { return setup.parts[part].name; });
  std::vector<std::vector<int>> groups;
  for (const int part : parts) {
    const std::optional<Rotation>& spin = setup.parts[part].spin;
    if (!spin) continue;
    const auto group = std::ranges::find_if(groups, [&](const std::vector<int>& others) {
      return turn_alike(*spin, setup.spin_of(others.front()), setup.domain.cell_size);
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(part);
  }
  return groups;
}

int turning_level(const Setup& setup, const std::vector<int>& parts) {
  return setup.level_at(SweptBody(setup, parts, 0).middle());
}

SweptBody::SweptBody(const Setup& setup, const std::vector<int>& parts, int level)
    : lattice_(setup.domain.lattice(level)),
      centre_(setup.spin_of(parts.front()).centre),
      axis_(normalized(setup.spin_of(parts.front()).axis)) {
  Range own;
  for (const int part : parts) {
    for (const Vec3& vertex : setup.parts[part].mesh.vertices) own.take_in(height_of(vertex));
  }
  double half_length = 0;
  for (int a = 0; a < 3; ++a) {
    half_length += std::abs(axis_[a]) * lattice_.size()[a] / 2;
    if (setup.domain.periodic[a] && lies_along(a, axis_)) period_ = lattice_.size()[a];
  }
  const double middle = height_of(lattice_.bounds().centre());
  start_ = std::max(own.lowest, middle - half_length);
  const double span = std::min(own.highest, middle + half_length) - start_;
  radii_.assign(span < 0 ? 0 : 1 + static_cast<std::size_t>(2 * span / lattice_.cell_size), -1);
  // A flat sheet has one disc, of no thickness to speak of.
  thickness_ = std::max(span / static_cast<double>(radii_.size()), 1e-9 * lattice_.cell_size);
  for (const int part : radii_.empty() ? std::vector<int>{} : parts) {
    const Mesh& mesh = setup.parts[part].mesh;
    for (const Triple<int>& face : mesh.faces) {
      for (int n = 0; n < 3; ++n) take_in(mesh.vertices[face[n]], mesh.vertices[face[(n + 1) % 3]]);
    }
  }
  radius_ = radii_.empty() ? -1 : std::ranges::max(radii_);
  heights_ = {start_, start_ + span};
  if (radius_ >= 0) return;
  const Part& part = setup.parts[parts.front()];
  throw SetupError("geometry." + part.name, "this part lies outside the domain: it measures " +
                                                setup.domain.extent_text(part.mesh.vertices) +
                                                ". Check its `unit`, or `translate` it.");
}

Index SweptBody::disc_at(double height) const {
  return static_cast<Index>(
      std::clamp((height - start_) / thickness_, 0.0, static_cast<double>(radii_.size() - 1)));
}

/// Along a straight edge the radius is greatest at an end.
void SweptBody::take_in(const Vec3& from, const Vec3& to) {
  const double first = height_of(from);
  const double last = height_of(to);
  const auto [low, high] = std::minmax(first, last);
  for (Index disc = disc_at(low); disc <= disc_at(high); ++disc) {
    if (high < foot_of(disc) - 1e-6 * thickness_ || low > foot_of(disc + 1) + 1e-6 * thickness_) continue;
    for (const Index end : {0, 1}) {
      const double share =
          high > low ? std::clamp((foot_of(disc + end) - first) / (last - first), 0.0, 1.0) : double(end);
      radii_[disc] = std::max(radii_[disc], radius_of(from + share * (to - from)));
    }
  }
}

Vec3 SweptBody::middle() const {
  const Index widest = std::ranges::max_element(radii_) - radii_.begin();
  return centre_ + (foot_of(widest) + thickness_ / 2) * axis_;
}

double SweptBody::distance(const Vec3& point, double reach) const {
  const double radius = radius_of(point);
  double nearest = (reach + 1) * lattice_.cell_size;
  for (int image = period_ > 0 ? -1 : 0; image <= (period_ > 0 ? 1 : 0) && radius < radius_ + nearest;
       ++image) {
    const double height = height_of(point) + image * period_;
    const auto try_disc = [&](Index disc) {
      const double along = std::max({0.0, foot_of(disc) - height, height - foot_of(disc + 1)});
      const double across = std::max(0.0, radius - radii_[disc]);
      if (radii_[disc] >= 0) nearest = std::min(nearest, std::sqrt(along * along + across * across));
      return along < nearest;
    };
    for (Index disc = disc_at(height); disc >= 0 && try_disc(disc);) --disc;
    for (Index disc = disc_at(height) + 1; disc < std::ssize(radii_) && try_disc(disc);) ++disc;
  }
  return nearest / lattice_.cell_size;
}

CellSet SweptBody::cells_within(double distance) const {
  Bounds bounds;
  for (const double height : {heights_.lowest, heights_.highest}) {
    Vec3 reach;
    for (int a = 0; a < 3; ++a)
      reach[a] = period_ > 0 && lies_along(a, axis_)
                     ? period_
                     : radius_ * std::sqrt(std::max(0.0, 1 - axis_[a] * axis_[a]));
    bounds.take_in({centre_ + height * axis_ - reach, centre_ + height * axis_ + reach});
  }
  const Box box = lattice_.nearest_cells(bounds.grown(distance * lattice_.cell_size));
  return CellSet(parallel_collect<RowRun>(box.rows().count(), [&](Index row, std::vector<RowRun>& runs) {
    Cell cell = box.rows().start(row);
    // No cell is nearer than its neighbour by more than one, so those far off are passed over.
    for (cell[0] = box.begin[0]; cell[0] < box.end[0];) {
      const double beyond = this->distance(lattice_.centre(cell), distance + 3) - distance;
      const int count = std::clamp(static_cast<int>(std::abs(beyond)), 1, box.end[0] - cell[0]);
      if (beyond < 0) runs.push_back({cell[2], cell[1], cell[0], cell[0] + count});
      cell[0] += count;
    }
  }));
}

}  // namespace lbm
