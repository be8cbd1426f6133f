#include "solver/stepping/initial_fields.hpp"

#include "solver/base/parallel.hpp"
#include "solver/boundaries/ambient.hpp"
#include "solver/scalars/hydrostatic_state.hpp"
#include "solver/scalars/transport.hpp"

namespace lbm {
namespace {

bool varies(const Triple<Profile>& profiles) {
  return std::any_of(profiles.begin(), profiles.end(),
                     [](const Profile& profile) { return bool{profile.of_space}; });
}

/// A scalar and a vector profile, with their keys.
struct FieldProfiles {
  const Profile& scalar;
  std::string scalar_key;
  const Triple<Profile>& vector;
  std::string vector_key;
};

/// The stored cells of a box, as the host and as the device find them.
struct StoredCells {
  StoredCells(const Level& level, const Box& box)
      : voxels(level.voxels()),
        on_host(Selection::stored_in(voxels.bricks.map(), box)),
        on_device(Selection::stored_in(level.fields().cells(), box)) {}

  /// Nothing for one that is solid or outside the box.
  std::optional<Cell> air_cell(Index item) const {
    const Cell cell = on_host.cell(item);
    return on_host.means(cell) && voxels.is_active(cell) ? std::optional(cell) : std::nullopt;
  }

  const Voxels& voxels;
  Selection on_host, on_device;
};

/// Fills consecutive cells with `convert(scalar, vector)`. Formulas need not hold inside solids, so
/// those get the profiles' constants.
template <class T, class Convert>
Level::Piece<T> filler(const FieldProfiles& profiles, const StoredCells& cells, const Convert& convert) {
  const auto fill = [=](Index first, std::span<T> values) {
    const Triple<Profile>& vector = profiles.vector;
    std::fill(
        values.begin(), values.end(),
        convert(profiles.scalar.constant, {vector[0].constant, vector[1].constant, vector[2].constant}));
    if (!varies(vector) && !profiles.scalar.of_space) return;
    std::vector<Index> items;
    std::vector<Vec3> points;
    for (Index item = 0; item < std::ssize(values); ++item) {
      const std::optional<Cell> cell = cells.air_cell(first + item);
      if (!cell) continue;
      items.push_back(item);
      points.push_back(cells.voxels.block.centre(*cell));
    }
    const std::vector<Vec3> vectors = finite_values(vector, points, profiles.vector_key);
    const std::vector<double> scalars = finite_values(profiles.scalar, points, profiles.scalar_key);
    for (std::size_t i = 0; i < items.size(); ++i) values[items[i]] = convert(scalars[i], vectors[i]);
  };
  return [fill](Index first, std::span<T> values) {
    constexpr Index batch = 4096;
    parallel_for(ceil_div(std::ssize(values), batch), [&](Index job) {
      fill(first + job * batch,
           values.subspan(job * batch, std::min(batch, std::ssize(values) - job * batch)));
    });
  };
}

void set_initial_scalars(const Level& level, const Setup& setup, HydrostaticState& column) {
  const StoredCells own(level, level.block().own);
  const Triple<Profile> none{};
  for (int scalar = 0; scalar < std::ssize(setup.scalars); ++scalar) {
    const Scalar& carried = setup.scalars[scalar];
    Profile profile = setup.initial_value(scalar);
    if (profile.of_space) profile.constant = carried.ambient;
    const FieldProfiles profiles{
        profile, (setup.is_temperature(scalar) ? "initial." : "initial.scalars.") + carried.name, none, ""};
    const Level::Piece<float> fill = filler<float>(profiles, own, [&](double value, const Vec3&) {
      return static_cast<float>(value - carried.ambient);
    });
    const Fields::Movers field = level.fields().movers_of(Transport::value_field(carried.name));
    level.staging().upload<float>(own.on_device, field.write, [&](Index first, std::span<float> values) {
      fill(first, values);
      for (Index i = 0; scalar == 0 && column.is_needed() && i < std::ssize(values); ++i) {
        if (const std::optional<Cell> cell = own.air_cell(first + i))
          column.add(level.block(), *cell, values[i] - level.body_force().neutral);
      }
    });
  }
  level.block().ranks.agree();
  level.find<Transport>()->spread();
}

void set_sources(const Level& level, const Setup& setup, const Sources& sources) {
  const Units& units = level.units();
  const FieldProfiles profiles{sources.viscosity, "sources.viscosity", sources.acceleration,
                               "sources.acceleration"};
  // Ghosts collide too.
  const StoredCells all(level, level.block().grid.box());
  level.write_sources(
      all.on_device, filler<Source>(profiles, all, [&](double viscosity, const Vec3& acceleration) {
        return Source{(setup.fluid.kinematic_viscosity + viscosity) / units.viscosity(),
                      (1 / units.acceleration()) * (setup.domain.acceleration + acceleration)};
      }));
}

void set_initial_flow(Level& level, const Setup& setup, const HydrostaticState& column) {
  const Units& units = level.units();
  const StoredCells own(level, level.block().own);
  const Profile gauge = initial_gauge_pressure(setup.initial, units.ambient_pressure);
  const FieldProfiles profiles{gauge, "initial.pressure", setup.initial.velocity, "initial.velocity"};
  const Level::Piece<Sample> fill = filler<Sample>(profiles, own, [&](double pressure, const Vec3& velocity) {
    return Sample{pressure / units.pressure(), (1 / units.speed()) * velocity};
  });
  level.write(own.on_device, [&](Index first, std::span<Sample> samples) {
    fill(first, samples);
    for (Index i = 0; column.is_needed() && i < std::ssize(samples); ++i) {
      if (const std::optional<Cell> cell = own.air_cell(first + i))
        samples[i].pressure += (column.density_at(level.block(), *cell) - 1) / 3;
    }
  });
  if (varies(setup.initial.velocity)) level.add_stress();

  level.refresh_forces();
}

}  // namespace

void fill_medium(const Level& level, const Setup& setup) {
  if (setup.medium_varies()) set_sources(level, setup, setup.sources.value_or(Sources{}));
}

void set_initial_state(std::deque<Level>& levels, const Setup& setup, const std::vector<Vec3>& outlets) {
  const bool settles = setup.heat && !setup.initial.is_settled;
  HydrostaticState column(levels.back().block(),
                          settles ? levels.back().body_force().buoyancy : Triple<float>{});
  for (const Level& level : levels) {
    if (!setup.scalars.empty()) set_initial_scalars(level, setup, column);
  }
  column.settle(outlets);
  for (Level& level : levels) set_initial_flow(level, setup, column);
  for (const Level& level : levels) {
    for (const std::unique_ptr<Process>& process : level.processes()) process->start();
  }
}

}  // namespace lbm
