#include "io/study/wind_comfort.hpp"

#include <set>

#include <fmt/format.h>

#include "io/results/plane_file.hpp"
#include "solver/base/parallel.hpp"

namespace lbm {
namespace {

std::string comfort_file(int number, int count) {
  return count == 1 ? "wind_comfort.vts" : fmt::format("wind_comfort_{}.vts", number + 1);
}

int map_count(const StudyPlan& plan) {
  return plan.run_count() / plan.study().grids /
         static_cast<int>(plan.study().variations[plan.wind_variation()].values.size());
}

int class_of(const std::vector<WindClass>& classes, const std::function<double(double)>& share_above) {
  const auto holds = [&](const WindClass& each) { return share_above(each.speed) <= each.share; };
  return static_cast<int>(std::find_if(classes.begin(), classes.end() - 1, holds) - classes.begin());
}

/// Of a plane's points, the one nearest to a point of another. Runs may differ in their finest cells.
Cell nearest_point(const VtkImage& image, const VtkImage& other, const Cell& point) {
  const Vec3 steps = (1 / image.spacing) * (other.origin + other.spacing * to_vec3(point) - image.origin);
  return {static_cast<int>(std::floor(steps[0] + 0.501)), static_cast<int>(std::floor(steps[1] + 0.501)), 0};
}

/// Cuts off the rows and columns that have no air.
ComfortMap cropped(const ComfortMap& whole) {
  Bounds bounds;
  for (Index i = 0; i < whole.image.points.count(); ++i) {
    if (!std::isnan(whole.exceedances.front()[i])) bounds.take_in(to_vec3(whole.image.points.cell(i)));
  }
  if (bounds.is_empty()) return whole;
  const auto cell_at = [](const Vec3& place) {
    return Cell{static_cast<int>(place[0]), static_cast<int>(place[1]), 0};
  };
  ComfortMap map{.image = whole.image,
                 .exceedances = std::vector<std::vector<double>>(whole.exceedances.size())};
  map.image.points = {{}, cell_at(bounds.size()) + Cell{1, 1, 1}};
  map.image.origin = whole.image.origin + whole.image.spacing * bounds.min;
  for (Index i = 0; i < map.image.points.count(); ++i) {
    const Index source = whole.image.points.number(map.image.points.cell(i) + cell_at(bounds.min));
    map.heights.push_back(whole.heights[source]);
    for (std::size_t n = 0; n < map.exceedances.size(); ++n)
      map.exceedances[n].push_back(whole.exceedances[n][source]);
  }
  return map;
}

ComfortMap map_of(const StudyResults& results, const std::vector<const RunOutcome*>& runs) {
  const WindComfort& wanted = results.plan().study().wind_comfort.value();
  const WindCriteria& criteria = criteria_of(wanted.standard);
  const std::vector<double> speeds = criteria.speeds();
  std::vector<double> bearings;
  for (const RunOutcome* outcome : runs) bearings.push_back(outcome->run.bearing);
  const std::vector<WindRose::Sector> sectors = results.plan().rose().sectors(bearings);

  ComfortMap map;
  for (std::size_t n = 0; n < runs.size(); ++n) {
    const PlaneField plane = read_last_plane(results.folder_of(*runs[n]), wanted.plane, "mean_speed");
    if (n == 0)
      map = {.image = plane.image,
             .heights = plane.heights,
             .exceedances = {speeds.size(), std::vector<double>(plane.values.size())}};
    parallel_for(map.image.points.count(), [&](Index i) {
      const Cell point = nearest_point(plane.image, map.image, map.image.points.cell(i));
      const double ratio = plane.image.points.holds(point)
                               ? plane.values[plane.image.points.number(point)] / runs[n]->run.station_speed
                               : NAN;
      for (std::size_t k = 0; k < speeds.size(); ++k)
        map.exceedances[k][i] += std::isnan(ratio) ? ratio : sectors[n].share_above(speeds[k] / ratio);
    });
  }
  map = cropped(map);
  for (Index i = 0; i < map.image.points.count(); ++i) {
    const auto share_above = [&](double speed) {
      return map.exceedances[std::ranges::find(speeds, speed) - speeds.begin()][i];
    };
    const bool is_air = !std::isnan(map.exceedances.front()[i]);
    map.comfort.push_back(is_air ? class_of(criteria.comfort, share_above) : -1);
    map.safety.push_back(is_air ? class_of(criteria.safety, share_above) : -1);
  }
  return map;
}

}  // namespace

std::vector<double> WindCriteria::speeds() const {
  std::set<double> all;
  for (const std::vector<WindClass>* classes : {&comfort, &safety}) {
    for (const WindClass& each : std::span(*classes).first(classes->size() - 1)) all.insert(each.speed);
  }
  return {all.begin(), all.end()};
}

const WindCriteria& criteria_of(ComfortStandard standard) {
  static const WindCriteria lawson{
      "Lawson (2001)",
      {{"A, sitting", 4, 0.05},
       {"B, standing", 6, 0.05},
       {"C, strolling", 8, 0.05},
       {"D, brisk walking", 10, 0.05},
       {"E, uncomfortable"}},
      {{"Safe", 15, 0.00023}, {"Unsafe for the frail", 20, 0.00023}, {"Unsafe for all"}}};
  static const WindCriteria nen8100{"NEN 8100",
                                    {{"A, sitting long", 5, 0.025},
                                     {"B, sitting short", 5, 0.05},
                                     {"C, strolling", 5, 0.1},
                                     {"D, walking", 5, 0.2},
                                     {"E, uncomfortable"}},
                                    {{"No risk", 15, 0.0005}, {"Limited risk", 15, 0.003}, {"Dangerous"}}};
  return standard == ComfortStandard::lawson ? lawson : nen8100;
}

std::vector<std::string> comfort_files(const StudyPlan& plan) {
  std::vector<std::string> names;
  for (int n = 0; plan.study().wind_comfort && n < map_count(plan); ++n)
    names.push_back(comfort_file(n, map_count(plan)));
  return names;
}

std::vector<ComfortMap> map_comfort(const StudyResults& results) {
  const StudyPlan& plan = results.plan();
  if (!plan.study().wind_comfort) return {};
  std::map<std::vector<int>, std::vector<const RunOutcome*>> groups;
  for (const RunOutcome& outcome : results.outcomes()) {
    std::vector<int> others = outcome.run.choices;
    others[plan.wind_variation()] = 0;
    if (outcome.run.grid == 0) groups[others].push_back(&outcome);
  }
  std::vector<ComfortMap> maps;
  for (int number = 0; const auto& [others, runs] : groups) {
    const std::string file = comfort_file(number++, map_count(plan));
    if (!std::ranges::all_of(runs, &RunOutcome::is_finished)) continue;
    ComfortMap& map = maps.emplace_back(map_of(results, runs));
    map.label = plan.label_of(runs.front()->run, plan.wind_variation());
    map.file = file;
  }
  return maps;
}

void write_comfort_map(const std::filesystem::path& file, const ComfortMap& map,
                       const WindCriteria& criteria) {
  const std::size_t count = map.comfort.size();
  std::vector<PointArray> arrays;
  for (const auto& [name, classes] :
       {std::pair{"comfort_class", &map.comfort}, {"safety_class", &map.safety}}) {
    arrays.push_back(float_array(name, count, [&, own = classes](std::size_t i) {
      return (*own)[i] < 0 ? double{NAN} : static_cast<double>((*own)[i]);
    }));
  }
  for (std::size_t n = 0; const double speed : criteria.speeds()) {
    arrays.push_back(float_array(fmt::format("percent_over_{}", speed), count,
                                 [&](std::size_t i) { return 100 * map.exceedances[n][i]; }));
    ++n;
  }
  arrays.push_back(byte_array("solid", count, [&](std::size_t i) { return map.comfort[i] < 0 ? 1 : 0; }));
  write_vts(file, map.image, map.heights, arrays);
}

}  // namespace lbm
