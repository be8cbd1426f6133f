#include "tests/support/scenes.hpp"

#include "solver/monitors/scalar_books.hpp"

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
  return {.function = [function](std::span<const Vec3> points) {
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
  read_scalar(simulation, Selection::of(box), scalar, false, values.data());
  return values;
}

std::vector<Sample> samples_of(Simulation& simulation) {
  std::vector<Sample> samples;
  simulation.flow().read(Selection::of(simulation.block().own), [&](Index, std::span<const Sample> piece) {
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
