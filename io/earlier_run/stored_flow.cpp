#include "io/earlier_run/stored_flow.hpp"

#include <tuple>

#include "io/files/input_file.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {

namespace {

void make_room(StoredFlow& flow, Index count) {
  flow.velocity.resize(3 * count);
  flow.pressure.resize(count);
  flow.solid.resize(count);
}

}  // namespace

Box StoredFlow::cells_round(const Bounds& on_map, int level) const {
  const Bounds region = domain.frame.bounds_from_map(on_map);
  const Lattice lattice = domain.lattice(level);
  return Box{lattice.nearest_cell(within_part(region.min)),
             lattice.nearest_cell(within_part(region.max)) + Cell{1, 1, 1}}
      .grown({1, 1, 1})
      .overlap({{}, lattice.cells});
}

void StoredFlow::hold(const Bounds& on_map) {
  held = cells_round(on_map, 0);
  make_room(*this, held.count());
}

std::vector<ListedRun> StoredFlow::hold(const Bounds& on_map, const std::vector<ListedRun>& stored) {
  std::vector<ListedRun> taken = runs_within(stored, [&](int level) { return cells_round(on_map, level); });
  Index place = count();
  for (const ListedRun& each : taken)
    listed.push_back({each.level, each.run, std::exchange(place, place + each.run.count())});
  make_room(*this, place);
  return taken;
}

void StoredFlow::sort_listed() {
  std::ranges::sort(listed, {}, [](const ListedRun& each) { return std::pair(each.level, each.run); });
}

std::optional<Index> StoredFlow::find(int level, const Cell& cell) const {
  if (level == 0 && held.holds(cell)) return held.number(cell);
  const auto found = std::ranges::partition_point(listed, [&](const ListedRun& each) {
    return std::tie(each.level, each.run.z, each.run.y, each.run.end) <=
           std::tie(level, cell[2], cell[1], cell[0]);
  });
  if (found == listed.end() || found->level != level || found->run.z != cell[2] || found->run.y != cell[1] ||
      found->run.begin > cell[0])
    return std::nullopt;
  return found->row + cell[0] - found->run.begin;
}

void StoredFlow::count_pressure_from(double ambient) {
  ambient_pressure = ambient;
  for (float& value : pressure) value -= static_cast<float>(ambient);
}

std::optional<double> StoredFlow::at(const Vec3& point, const std::vector<float>& values,
                                     int component) const {
  if (values.empty()) return std::nullopt;
  const Index components = std::ssize(values) / count();
  const Vec3 in_grid = within_part(domain.frame.point_from_map(point));
  // If no level has air at the very place: the finest air round it, or else what the solids hold.
  std::optional<double> nearby;
  double of_all = 0;
  for (int level = listed.empty() ? 0 : listed.back().level; level >= 0; --level) {
    const Lattice lattice = domain.lattice(level);
    Vec3 place = lattice.to_lattice(in_grid);
    Cell below;
    for (int axis = 0; axis < 3; ++axis) {
      place[axis] = std::clamp(place[axis], 0.0, lattice.cells[axis] - 1.0);
      below[axis] = static_cast<int>(place[axis]);
    }
    const Box corners{below, below + Cell{2, 2, 2}};
    double of_air = 0;
    double air_weight = 0;
    bool has_place = false;
    for (Index corner = 0; corner < corners.count(); ++corner) {
      const Cell cell = corners.cell(corner);
      const std::optional<Index> i = find(level, cell);
      if (!i) continue;
      double weight = 1;
      for (int axis = 0; axis < 3; ++axis) weight *= 1 - std::abs(place[axis] - cell[axis]);
      of_all += weight * values[components * *i + component];
      if (solid[*i] != 0) continue;
      of_air += weight * values[components * *i + component];
      air_weight += weight;
      has_place = has_place || cell == lattice.nearest_cell(in_grid);
    }
    constexpr double rounding = 1e-6;
    if (has_place) return of_air / air_weight;
    if (!nearby && air_weight > rounding) nearby = of_air / air_weight;
  }
  return nearby || held.is_empty() ? nearby : of_all;
}

void check_is_whole(const std::filesystem::path& file) {
  std::string end(32, ' ');
  open_input(file).seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  if (end.find("</VTKFile>") == std::string::npos)
    throw InputError(file.filename().string() + " is cut short");
}

}  // namespace lbm
