#include "tests/support/scenes.hpp"

#include "solver/monitors/field_reader.hpp"
#include "solver/monitors/point_sampler.hpp"
#include "solver/monitors/scalar_budgets.hpp"
#include "solver/planning/load_balance.hpp"
#include "solver/stepping/state.hpp"

namespace lbm::test {

void OnDevice::SetUp() {
  const std::string name = GetParam().substr(0, GetParam().find('_'));
  try {
    device_ = name == "gpu" ? open_gpu() : name == "cpu" ? open_cpu() : open_cpu(name);
  } catch (const ResourceError& error) {
    GTEST_SKIP() << error.what();
  } catch (const InputError& error) {
    GTEST_SKIP() << error.what();
  }
}

Simulation OnDevice::start(Scene scene, const Ranks& ranks) const {
  scene.layout = is_compact() ? Layout::compact : Layout::distributions;
  if (is_compact()) scene.precision = Precision::single_precision;
  return {std::move(scene), device(), ranks};
}

std::vector<std::string> in_both_layouts(const std::vector<std::string>& devices) {
  std::vector<std::string> names;
  for (const std::string& device : devices)
    names.insert(names.end(), {device + "_distributions", device + "_compact"});
  return names;
}

Profile varying(const std::function<double(const Vec3&)>& function) {
  return {.of_space = [function](std::span<const Vec3> points) {
    std::vector<double> values(points.size());
    std::transform(points.begin(), points.end(), values.begin(), function);
    return values;
  }};
}

Triple<Profile> uniform(const Vec3& velocity) { return {{{velocity[0]}, {velocity[1]}, {velocity[2]}}}; }

Scene lattice_box(const Triple<int>& cells, double viscosity) {
  return {.fluid = {1, viscosity}, .domain = {.cells = cells}, .time = {.steps = 1'000'000, .step = 1}};
}

Scene lattice_tunnel(const Triple<int>& cells, double viscosity, double speed) {
  Scene scene = lattice_box(cells, viscosity);
  scene.boundaries = {{"wind", BoundaryType::inlet, {x_min}, uniform({speed, 0, 0})},
                      {"exit", BoundaryType::outlet, {x_max}},
                      {"sides", BoundaryType::slip, {y_min, y_max, z_min, z_max}}};
  return scene;
}

Scene obstacle_course(const Triple<int>& cells) {
  Scene scene = lattice_tunnel(cells, 1e-3, 0.04);
  scene.boundaries.back().faces = {y_min};
  scene.boundaries.push_back({"lid", BoundaryType::wall, {z_max}, uniform({0.03, 0.01, 0})});
  scene.initial.velocity = uniform({0.04, 0, 0});
  const Vec3 size = to_vec3(cells);
  const auto at = [&](double x, double y, double z) { return Vec3{x * size[0], y * size[1], z * size[2]}; };
  Mesh sheet = box_mesh({at(0.63, -0.1, 0.21), at(0.63, 0.52, 0.64)});
  sheet.rotate({0, 1, 0}, 0.4, at(0.63, 0, 0.4));
  scene.parts = {{"ball", sphere_mesh(at(0.3, 0.55, 0.45), 0.2 * std::min(size[0], size[1]), 1e-2)},
                 {"sheet", sheet}};
  return scene;
}

Scene slanted_pipe() {
  Scene scene = lattice_box({50, 22, 19}, 1e-5);
  const Vec3 from{3, 5, 6};
  const Vec3 to{47, 17, 14};
  const Vec3 beyond = 0.1 * (to - from);
  scene.domain.air_at = 0.5 * (from + to);
  scene.parts = {{"pipe", cylinder_mesh(from, to, 4.3, 0, 0.05)}};
  scene.boundaries = {{.name = "feed",
                       .type = BoundaryType::inlet,
                       .parts = {{0, ""}},
                       .within = cylinder_mesh(from - beyond, from, 9, 0, 0.1),
                       .flow_rate = Profile{2}},
                      {.name = "drain",
                       .type = BoundaryType::outlet,
                       .parts = {{0, ""}},
                       .within = cylinder_mesh(to, to + beyond, 9, 0, 0.1)}};
  scene.initial.velocity = uniform(0.03 * normalized(beyond));
  scene.time.average_from = 0;
  return scene;
}

Scene winding_slot() {
  Scene scene = lattice_box({70, 18, 13}, 1e-3);
  scene.domain.periodic = {true, true, false};
  scene.boundaries = {{"floor", BoundaryType::slip, {z_min}}};
  // The air's sides fall on the edges of bricks, and within them.
  scene.parts = {{"lid", box_mesh({{-1, -1, 8}, {71, 19, 14}})},
                 {"block", box_mesh({{16, 4, -1}, {64, 16.3, 9}})},
                 {"step", box_mesh({{-1, 8, 4}, {17, 12, 9}})}};
  for (int axis = 0; axis < 3; ++axis)
    scene.initial.velocity[axis] = varying([=](const Vec3& p) {
      return 0.03 * std::sin(axis + dot(p, {0.7, 1.1, 1.7}));
    });
  scene.time.average_from = 0;
  return scene;
}

Scene furnished(Scene scene) {
  const Vec3 size = scene.domain.size();
  const auto at = [&](double x, double y, double z) { return Vec3{x * size[0], y * size[1], z * size[2]}; };
  scene.heat = {{2e-5, 0, -1e-4}, 0.1};
  scene.scalars = {{temperature_name, 1e-3, false, 20}, {"tracer", 1e-4}};
  scene.initial.scalars = {{temperature_name, varying([](const Vec3& p) {
                              return 21 + std::sin(dot(p, {0.9, 0.5, 1.3}));
                            })},
                           {"tracer", varying([](const Vec3& p) {
                              return std::cos(dot(p, {1.1, 0.8, 0.3}));
                            })}};
  if (!scene.parts.empty())
    scene.boundaries.push_back(
        {.name = "warm", .parts = {{0, ""}}, .heat = {{WallHeat::Kind::temperature, {24}}}});
  const Line axis{at(0.1, 0.4, 0.5), at(0.2, 0.5, 0.5)};
  scene.zones = {{.name = "fan",
                  .shape = cylinder_mesh(axis.from, axis.to, 0.4 * size[1], 0, 0.1),
                  .axis = axis,
                  .fan = Fan{{{0, 1e-3}, {0.03 * size[1] * size[2], 0}}, {}, 0.2},
                  .sources = {{"tracer", {0.01}}}},
                 {.name = "filter",
                  .shape = box_mesh({at(0.5, -1, -1), at(0.52, 2, 0.8)}),
                  .porous = Porous{0.01, 0.5},
                  .removes = {{"tracer", 0.5}}}};
  return scene;
}

std::vector<float> values_of(Simulation& simulation, int scalar, const std::optional<Box>& in_whole) {
  const Box box = in_whole ? in_whole->shifted(Cell{} - simulation.block().origin) : simulation.block().own;
  std::vector<float> values(box.count());
  FieldReader(simulation, Selection::of(box)).read_scalar(scalar, false, values.data());
  return values;
}

std::vector<double> measures_of(Simulation& simulation) {
  const AirTotals air = simulation.air_totals();
  std::vector<double> values{simulation.schedule().time_step, simulation.air_volume(), air.kinetic_energy,
                             air.max_speed, air.mass};
  for (const SurfaceIntegrals& patch : simulation.surface_integrals()) {
    values.insert(values.end(), {patch.flow_rate, patch.pressure_integral, patch.area});
    for (const Vec3& load : {patch.force, patch.moment})
      values.insert(values.end(), load.begin(), load.end());
  }
  for (const ZoneFlow& zone : simulation.zone_flows())
    values.insert(values.end(), {zone.flow_rate, zone.pressure_change});
  for (const ScalarBudget& budget : read_budgets(simulation)) {
    values.insert(values.end(), {budget.mean, budget.lowest, budget.highest, budget.amount});
    for (const ScalarBudget::Entry& entry : budget.entries)
      values.insert(values.end(), {entry.total, entry.value});
  }
  std::vector<Vec3> points;
  for (int i = 0; i <= 40; ++i) points.push_back(i / 40.0 * simulation.setup().domain.size());
  for (const std::optional<Reading>& reading : PointSampler(simulation, points).read()) {
    values.insert(values.end(),
                  {reading.value_or(Reading{}).pressure, reading.value_or(Reading{}).velocity[1]});
  }
  for (const std::optional<Statistics>& kept : PointSampler(simulation, points).read_statistics())
    values.insert(values.end(),
                  {kept.value_or(Statistics{}).mean_speed, kept.value_or(Statistics{}).rms.pressure});
  return values;
}

std::map<std::string, std::vector<char>> datasets_of(const Simulation& simulation, const Box& in_whole) {
  std::map<std::string, std::vector<char>> datasets;
  for (const CellState& state : cell_states(simulation, simulation.step())) {
    datasets[state.name].resize(in_whole.count() * state.cell_bytes);
    state.save(in_whole, datasets[state.name].data());
  }
  return datasets;
}

std::vector<std::vector<char>> datasets_of(const Simulation& simulation, const VoxelLevels& owner) {
  std::vector<std::vector<char>> datasets;
  for (const CellState& state : cell_states(simulation, simulation.step())) {
    const CellSet cells = owner[state.level].own_active();
    state.save(std::span(cells.runs()), datasets.emplace_back(cells.count() * state.cell_bytes).data());
  }
  return datasets;
}

VoxelLevels voxel_levels_of(const Scene& scene, Diagnostics& diagnostics) {
  return voxelize_evenly(scene, std::make_shared<const Geometry>(scene), {}, diagnostics);
}

Scene with_level(Scene scene, LevelShape shape) {
  const Box box = scene.grid().box();
  std::vector<RowRun> runs;
  for (Index i = 0; i < box.count(); ++i) {
    const Cell cell = box.cell(i);
    Vec3 place;
    for (int axis = 0; axis < 3; ++axis) place[axis] = (cell[axis] + 0.5) / box.end[axis] - 0.5;
    const double radius = length(place);
    const double across = place[0] + place[1] + place[2];
    if (shape == LevelShape::ball    ? radius < 0.3
        : shape == LevelShape::shell ? radius > 0.25 && radius < 0.4
                                     : std::abs(across - std::round(across)) < 0.15)
      runs.push_back({cell[2], cell[1], cell[0], cell[0] + 1});
  }
  scene.keep_levels({CellSet(std::move(runs))});
  return scene;
}

std::vector<Sample> samples_of(Simulation& simulation) {
  std::vector<Sample> samples;
  simulation.base_level().read(Selection::of(simulation.block().own),
                               [&](Index, std::span<const Sample> piece) {
                                 samples.insert(samples.end(), piece.begin(), piece.end());
                               });
  return samples;
}

double relative_difference(const std::vector<Sample>& field, const std::vector<Sample>& reference) {
  double difference = 0;
  double size = 0;
  for (std::size_t i = 0; i < reference.size(); ++i) {
    difference += std::pow(length(field.at(i).velocity - reference[i].velocity), 2);
    size += dot(reference[i].velocity, reference[i].velocity);
  }
  return std::sqrt(difference / size);
}

void run_to_end(Simulation& simulation) {
  simulation.advance(simulation.schedule().steps - simulation.step());
}

}  // namespace lbm::test
