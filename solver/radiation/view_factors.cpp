#include "solver/radiation/view_factors.hpp"

#include <numbers>

#include "solver/geometry/sampling.hpp"

namespace lbm {
namespace {

struct Sighting {
  int from, to, rays;
};

/// Two numbers that are even from 0 to 1 give directions that follow Lambert's law.
Vec3 diffuse_direction(const Vec3& normal, double first, double second) {
  const Vec3 across = perpendicular_to(normal);
  return std::sqrt(1 - first) * normal +
         std::sqrt(first) * turned_about(normal, 2 * std::numbers::pi * second, across);
}

/// A ray that finds no surfel has entered a crack too narrow for air, and comes back.
std::vector<Sighting> look_round(const Surfels& surfels, const std::vector<int>& panel_of, int panel,
                                 const std::vector<int>& members, double area, int rays,
                                 const RayTracer& tracer) {
  std::vector<int> targets;
  auto member = members.begin();
  double passed = surfels[*member].area;
  for (int n = 0; n < rays; ++n) {
    while ((n + 0.5) / rays * area > passed && member + 1 != members.end()) passed += surfels[*++member].area;
    const Surfel& source = surfels[*member];
    const Vec3 draw = even_point_in({{}, {1, 1, 1}}, Index{panel} * rays + n);
    RayTracer::Ray ray =
        tracer.leaving(source.point, source.normal, diffuse_direction(source.normal, draw[0], draw[1]));
    const std::optional<Hit> hit = tracer.trace(ray);
    const int found = hit ? surfels.find(*hit) : -1;
    targets.push_back(found < 0 ? panel : panel_of[found]);
  }
  std::ranges::sort(targets);
  std::vector<Sighting> sightings;
  for (const int target : targets) {
    if (sightings.empty() || sightings.back().to != target) sightings.push_back({panel, target, 0});
    ++sightings.back().rays;
  }
  return sightings;
}

void join_equal_columns(Weights& row) {
  std::ranges::sort(row);
  Weights joined;
  for (const auto& [column, value] : row) {
    if (joined.empty() || joined.back().first != column) joined.emplace_back(column, 0);
    joined.back().second += value;
  }
  row = std::move(joined);
}

/// Scales rows and columns alike (Sinkhorn and Knopp 1967).
void close_rows(std::vector<Weights>& rows, const std::vector<double>& areas) {
  std::vector<double> scales(rows.size());
  for (int round = 0; round < 10; ++round) {
    const std::vector<double> ones(rows.size(), 1);
    parallel_for(std::ssize(rows),
                 [&](Index i) { scales[i] = std::sqrt(areas[i] / weighted(rows[i], ones)); });
    parallel_for(std::ssize(rows), [&](Index i) {
      for (auto& [j, value] : rows[i]) value *= scales[i] * scales[j];
    });
  }
}

}  // namespace

std::vector<Weights> exchange_areas(const Surfels& surfels, const std::vector<int>& panel_of,
                                    const std::vector<double>& areas, const RayTracer& tracer,
                                    const Ranks& ranks) {
  const Index count = std::ssize(areas);
  std::vector<std::vector<int>> members(count);
  for (int surfel = 0; surfel < surfels.count(); ++surfel) members[panel_of[surfel]].push_back(surfel);
  const auto rays = static_cast<int>(std::clamp<Index>((1 << 22) / std::max<Index>(count, 1), 128, 1024));
  std::vector<std::vector<Sighting>> own(count);
  parallel_for(count, [&](Index panel) {
    if (panel % ranks.count() == ranks.rank())
      own[panel] =
          look_round(surfels, panel_of, static_cast<int>(panel), members[panel], areas[panel], rays, tracer);
  });

  // The rays of both panels count, each as densely as it sends them (Veach and Guibas 1995).
  std::vector<Weights> rows(count);
  for (const auto& [from, to, found] : ranks.gather<Sighting>(joined(own))) {
    const double share = found / (rays / areas[from] + rays / areas[to]);
    rows[from].emplace_back(to, share);
    rows[to].emplace_back(from, share);
  }
  parallel_for(count, [&](Index panel) { join_equal_columns(rows[panel]); });
  close_rows(rows, areas);
  return rows;
}

}  // namespace lbm
