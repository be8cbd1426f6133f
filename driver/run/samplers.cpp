#include "driver/run/samplers.hpp"

#include <future>
#include <type_traits>

#include <fmt/format.h>

#include "driver/run/history.hpp"
#include "driver/run/plane_points.hpp"
#include "io/results/file_series.hpp"
#include "io/results/vtk_files.hpp"
#include "solver/monitors/wall_sampler.hpp"

namespace lbm {
namespace {

/// Solids hold still, ambient air, as in snapshots. Before the first sample there are no numbers at all.
Statistics statistics_or_none(const std::optional<Statistics>& kept, bool has_samples,
                              double ambient_pressure) {
  const double none = has_samples ? 0 : NAN;
  const double pressure = none + ambient_pressure;
  return kept.value_or(
      Statistics{{pressure, {none, none, none}}, {none, {none, none, none}}, none, none, pressure, pressure});
}

/// `sample` is collective. It gives what writes the file, which runs on another thread while the run goes on.
Observer series_observer(Simulation& simulation, const Interval& every, ResultsFolder& folder,
                         const std::string& stem, const std::string& ending,
                         const std::function<ResultsFolder::Writer()>& sample) {
  const auto files = std::make_shared<FileSeries>(folder, stem, false, simulation.schedule());
  const auto writing = std::make_shared<std::future<void>>();
  const auto finish = [writing] {
    if (writing->valid()) writing->get();
  };
  const auto act = [=, &simulation, &folder] {
    ResultsFolder::Writer write = sample();
    finish();
    const Index step = simulation.step();
    if (files->last_step() == step) return;
    *writing = std::async(std::launch::async,
                          [files, step, time = simulation.time(), ending, &folder, write = std::move(write)] {
                            folder.publish(files->name_for(step, ending), write);
                            files->add(step, time, ending);
                          });
  };
  return {Cadence(every, simulation.schedule()), act, finish};
}

struct PlaneValues {
  std::vector<std::optional<Reading>> now;
  /// Empty without means.
  std::vector<std::optional<Statistics>> kept;
  bool has_samples;
  double ambient_pressure;
  /// The scalars and their means, each with its name and what solids hold.
  struct Array {
    std::string name;
    std::vector<double> values;
    double filling;
    bool shows_solids;
  };
  std::vector<Array> scalars;
};

void add_plane_scalars(Simulation& simulation, const PointSampler& sampler, bool of_means,
                       PlaneValues& plane) {
  std::vector<std::vector<double>> all = sampler.read_scalars(of_means);
  for (int scalar = 0; scalar < std::ssize(all); ++scalar) {
    plane.scalars.push_back(
        {(of_means ? "mean_" : "") + simulation.setup().scalars[scalar].name, std::move(all[scalar]),
         of_means && !plane.has_samples ? NAN : mean_over_air(simulation, scalar, of_means),
         simulation.solids() != nullptr && scalar == 0});
  }
}

std::vector<PointArray> plane_arrays(const PlaneValues& values, const Frame& frame) {
  const std::size_t count = values.now.size();
  std::vector<PointArray> arrays;
  const auto add = [&](const char* name, const auto& value) {
    arrays.push_back(float_array(name, count, value));
  };
  add("velocity",
      [&](std::size_t i) { return frame.vector_to_map(values.now[i].value_or(Reading{}).velocity); });
  add("pressure",
      [&](std::size_t i) { return values.now[i] ? values.now[i]->pressure : values.ambient_pressure; });
  arrays.push_back(byte_array("solid", count, [&](std::size_t i) { return values.now[i] ? 0 : 1; }));
  for (const PlaneValues::Array& scalar : values.scalars)
    add(scalar.name.c_str(), [&](std::size_t i) {
      return values.now[i] || (scalar.shows_solids && !std::isnan(scalar.values[i])) ? scalar.values[i]
                                                                                     : scalar.filling;
    });
  if (values.kept.empty()) return arrays;
  const auto at = [&](std::size_t i) {
    return statistics_or_none(values.kept[i], values.has_samples, values.ambient_pressure);
  };
  add("mean_velocity", [&](std::size_t i) { return frame.vector_to_map(at(i).mean.velocity); });
  add("mean_pressure", [&](std::size_t i) { return at(i).mean.pressure; });
  add("mean_speed", [&](std::size_t i) { return at(i).mean_speed; });
  return arrays;
}

void add_statistics(Row& row, const Frame& frame, const std::optional<Statistics>& kept) {
  const auto add = [&](const std::string& prefix, const Frame& axes, Sample Statistics::*sample,
                       double Statistics::*speed) {
    if (!kept) return add_reading(row, prefix, axes, std::nullopt);
    add_reading(row, prefix, axes, Reading{((*kept).*sample).velocity, ((*kept).*sample).pressure},
                (*kept).*speed);
  };
  add("mean_", frame, &Statistics::mean, &Statistics::mean_speed);
  add("rms_", {}, &Statistics::rms, &Statistics::rms_speed);
}

std::vector<PointArray> surface_arrays(const Simulation& simulation, const WallSampler& sampler,
                                       const std::optional<Coefficients>& coefficients,
                                       const Attitude& attitude) {
  const Setup& setup = simulation.setup();
  const auto on_map = [&](const Vec3& vector) {
    return setup.domain.frame.vector_to_map(attitude.vector_now(vector));
  };
  std::vector<PointArray> arrays;
  const auto add = [&](const char* name, const auto& value) {
    arrays.push_back(float_array(name, sampler.facets().size(), value));
  };
  const auto add_cp = [&](const char* name, const auto& pressure) {
    if (!coefficients) return;
    add(name, [&](std::size_t i) {
      return (pressure(i) - simulation.units().ambient_pressure) /
             coefficients->dynamic_pressure(setup.fluid);
    });
  };
  const WallSampler::Loads now = sampler.read();
  add("pressure", [&](std::size_t i) { return now.pressure[i]; });
  add_cp("cp", [&](std::size_t i) { return now.pressure[i]; });
  add("wall_shear", [&](std::size_t i) { return on_map(now.shear[i]); });
  // Of half a cell, where the first cells lie on average.
  add("y_plus", [&](std::size_t i) {
    return std::sqrt(length(now.shear[i]) / setup.fluid.density) *
           simulation.levels()[sampler.facets()[i].hit.level].units().length / 2 /
           setup.fluid.kinematic_viscosity;
  });
  if (setup.heat) {
    const std::vector<double> temperatures = sampler.read_temperatures(false);
    add("temperature", [&](std::size_t i) { return temperatures[i]; });
  }
  if (setup.heat && setup.time.average_from) {
    const std::vector<double> temperatures = sampler.read_temperatures(true);
    add("mean_temperature", [&](std::size_t i) { return temperatures[i]; });
  }
  if (setup.time.average_from) {
    const WallSampler::Means means = sampler.read_means();
    const auto at = [&](std::size_t i) {
      return statistics_or_none(means.statistics[i], simulation.sample_count() > 0,
                                simulation.units().ambient_pressure);
    };
    add("mean_pressure", [&](std::size_t i) { return at(i).mean.pressure; });
    add_cp("mean_cp", [&](std::size_t i) { return at(i).mean.pressure; });
    add("mean_wall_shear",
        [&](std::size_t i) { return means.statistics[i] ? on_map(means.shear[i]) : at(i).mean.velocity; });
    add("rms_pressure", [&](std::size_t i) { return at(i).rms.pressure; });
    add("min_pressure", [&](std::size_t i) { return at(i).lowest_pressure; });
    add("max_pressure", [&](std::size_t i) { return at(i).highest_pressure; });
  }
  return arrays;
}

}  // namespace

std::string probe_file(const Probe& probe) { return fmt::format("probes/{}.csv", probe.name); }
std::string plane_stem(const Plane& plane) { return "planes/" + plane.name; }
std::string surface_stem(const std::string& part) { return "surfaces/" + part; }

Observer probe_observer(Simulation& simulation, const Probe& probe, ResultsFolder& folder) {
  const Domain& domain = simulation.setup().domain;
  return {Cadence(), [&] {
            const PointSampler sampler(simulation, probe.points);
            const std::vector<std::optional<Reading>> readings = sampler.read();
            const std::vector<std::optional<Statistics>> statistics = sampler.read_statistics();
            const Setup& setup = simulation.setup();
            const std::vector<std::vector<double>> scalars = sampler.read_scalars();
            const std::vector<std::vector<double>> mean_scalars = sampler.read_scalars(true);
            std::string text;
            for (std::size_t i = 0; i < readings.size(); ++i) {
              const Vec3 point = domain.frame.point_to_map(probe.points[i]);
              Row row{{"x", point[0]}, {"y", point[1]}, {"z", point[2]}};
              add_reading(row, "", domain.frame, readings[i]);
              add_scalars(row, "", setup, scalars, i);
              if (setup.time.average_from) {
                add_statistics(row, domain.frame, statistics[i]);
                add_scalars(row, "mean_", setup, mean_scalars, i);
              }
              if (i == 0) text = csv_header(row, probe.copied.names);
              text += csv_line(row,
                               probe.copied.rows.empty() ? std::vector<std::string>{} : probe.copied.rows[i]);
            }
            folder.publish(probe_file(probe), text);
          }};
}

Observer plane_observer(Simulation& simulation, const Plane& plane, ResultsFolder& folder) {
  const Domain& domain = simulation.setup().domain;
  PlanePoints placed = place_plane(simulation, plane);
  const VtkImage image = placed.image;
  const auto heights = std::make_shared<std::vector<double>>(std::move(placed.heights));
  const auto sampler = std::make_shared<PointSampler>(simulation, placed.points);
  const auto points = std::make_shared<std::vector<Vec3>>(
      simulation.turning_grids().empty() ? std::vector<Vec3>{} : std::move(placed.points));
  const auto sample = [=, &simulation, frame = domain.frame]() -> ResultsFolder::Writer {
    PlaneValues values{
        sampler->read(), {}, simulation.sample_count() > 0, simulation.units().ambient_pressure};
    const TurningCover cover(simulation);
    for (std::size_t i = 0; i < points->size(); ++i) {
      if (cover.holds((*points)[i])) values.now[i].reset();
    }
    add_plane_scalars(simulation, *sampler, false, values);
    if (simulation.setup().time.average_from) {
      values.kept = sampler->read_statistics();
      add_plane_scalars(simulation, *sampler, true, values);
    }
    VtkImage now = image;
    now.time = simulation.time();
    return [now, frame, heights, values = std::move(values)](const std::filesystem::path& file) {
      const std::vector<PointArray> arrays = plane_arrays(values, frame);
      heights->empty() ? write_vti(file, now, arrays, false) : write_vts(file, now, *heights, arrays);
    };
  };
  return series_observer(simulation, plane.every, folder, plane_stem(plane), plane.ground ? ".vts" : ".vti",
                         sample);
}

Observer surface_observer(Simulation& simulation, int part, const std::optional<Coefficients>& coefficients,
                          const Interval& every, ResultsFolder& folder) {
  const TurningGrid* const grid = simulation.grid_of(part);
  const auto sampler = std::make_shared<WallSampler>(grid != nullptr ? grid->simulation() : simulation, part);
  const auto sample = [=, &simulation] {
    const Attitude attitude = grid != nullptr ? grid->attitude() : Attitude{};
    const auto arrays = std::make_shared<std::vector<PointArray>>(
        surface_arrays(simulation, *sampler, coefficients, attitude));
    return ResultsFolder::Writer([=, frame = simulation.setup().domain.frame,
                                  time = simulation.time()](const std::filesystem::path& file) {
      std::vector<Triangle> triangles;
      for (const Facet& facet : sampler->facets()) {
        for (Vec3& corner : triangles.emplace_back(facet.corners))
          corner = frame.point_to_map(attitude.point_now(corner));
      }
      write_vtp(file, time, triangles, *arrays);
    });
  };
  return series_observer(simulation, every, folder, surface_stem(simulation.setup().parts[part].name), ".vtp",
                         sample);
}

}  // namespace lbm
