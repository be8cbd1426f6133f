#include "solver/initial_fields.hpp"

#include "solver/parallel.hpp"
#include "solver/scalars/air_column.hpp"

namespace lbm {
namespace {

bool varies(const Triple<Profile>& profiles) {
  return std::any_of(profiles.begin(), profiles.end(),
                     [](const Profile& profile) { return bool{profile.function}; });
}

/// A scalar and a vector profile, with their keys.
struct FieldProfiles {
  const Profile& scalar;
  std::string scalar_key;
  const Triple<Profile>& vector;
  std::string vector_key;
};

/// Fills consecutive cells of a box with `convert(scalar, vector)`. Formulas need not hold inside solids, so
/// those get the profiles' constants.
template <class T, class Convert>
Flow::Piece<T> filler(const FieldProfiles& profiles, const Domain& domain, const Voxels& voxels,
                      const Box& box, const Convert& convert) {
  const auto fill = [=, &domain, &voxels](Index first, std::span<T> values) {
    const Triple<Profile>& vector = profiles.vector;
    std::fill(
        values.begin(), values.end(),
        convert(profiles.scalar.constant, {vector[0].constant, vector[1].constant, vector[2].constant}));
    if (!varies(vector) && !profiles.scalar.function) return;
    std::vector<Index> items;
    std::vector<Vec3> points;
    for (Index item = 0; item < std::ssize(values); ++item) {
      const Cell cell = box.cell(first + item);
      if (!voxels.is_air(cell)) continue;
      items.push_back(item);
      points.push_back(domain.centre(voxels.block.to_whole(cell)));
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

void set_initial_scalars(Flow& flow, const Setup& setup, const Voxels& voxels, AirColumn& column) {
  const Box& own = voxels.block.own;
  const Triple<Profile> none{};
  for (int scalar = 0; scalar < std::ssize(setup.scalars); ++scalar) {
    const Scalar& carried = setup.scalars[scalar];
    Profile profile = setup.initial_value(scalar);
    if (profile.function) profile.constant = carried.ambient;
    const FieldProfiles profiles{
        profile, (setup.is_temperature(scalar) ? "initial." : "initial.scalars.") + carried.name, none, ""};
    const Flow::Piece<float> fill =
        filler<float>(profiles, setup.domain, voxels, own,
                      [&](double value, const Vec3&) { return static_cast<float>(value - carried.ambient); });
    flow.write_array(Selection::of(own), flow.transport().scalars().value(scalar),
                     [&](Index first, std::span<float> values) {
                       fill(first, values);
                       for (Index i = 0; scalar == 0 && column.is_needed() && i < std::ssize(values); ++i) {
                         if (const Cell cell = own.cell(first + i); voxels.is_air(cell))
                           column.add(cell, values[i]);
                       }
                     });
  }
  voxels.block.ranks.agree();
  flow.transport().spread();
}

}  // namespace

void set_sources(Flow& flow, const Setup& setup, const Sources& sources, const Voxels& voxels,
                 const Units& units) {
  const FieldProfiles profiles{sources.viscosity, "sources.viscosity", sources.acceleration,
                               "sources.acceleration"};
  // Ghosts collide too.
  const Box stored = voxels.block.grid.box();
  flow.write_sources(
      Selection::of(stored),
      filler<Source>(profiles, setup.domain, voxels, stored, [&](double viscosity, const Vec3& acceleration) {
        return Source{(setup.fluid.kinematic_viscosity + viscosity) / units.viscosity(),
                      (1 / units.acceleration()) * (setup.domain.acceleration + acceleration)};
      }));
}

void set_initial_state(Flow& flow, const Setup& setup, const Voxels& voxels, const Units& units,
                       const std::vector<Vec3>& outlets) {
  const bool settles = setup.heat && !setup.initial.is_settled;
  AirColumn column(voxels.block, settles ? flow.transport().body_force().lift : Triple<float>{});
  if (!setup.scalars.empty()) set_initial_scalars(flow, setup, voxels, column);
  column.settle(outlets);

  const Box& own = voxels.block.own;
  const FieldProfiles profiles{setup.initial.pressure, "initial.pressure", setup.initial.velocity,
                               "initial.velocity"};
  const Flow::Piece<Sample> fill =
      filler<Sample>(profiles, setup.domain, voxels, own, [&](double pressure, const Vec3& velocity) {
        return Sample{pressure / units.pressure(), (1 / units.speed()) * velocity};
      });
  flow.write(Selection::of(own), [&](Index first, std::span<Sample> samples) {
    fill(first, samples);
    for (Index i = 0; column.is_needed() && i < std::ssize(samples); ++i)
      samples[i].pressure += (column.density_at(own.cell(first + i)) - 1) / 3;
  });
  if (varies(setup.initial.velocity)) flow.add_stress();
  flow.start();
}

}  // namespace lbm
