#include "solver/initial_fields.hpp"

#include "solver/parallel.hpp"

namespace lbm {
namespace {

bool varies(const Triple<Profile>& profiles) {
  return std::any_of(profiles.begin(), profiles.end(),
                     [](const Profile& profile) { return bool{profile.function}; });
}

/// A scalar and a vector profile, with their keys.
struct Profiles {
  const Profile& scalar;
  std::string scalar_key;
  const Triple<Profile>& vector;
  std::string vector_key;
};

/// Fills consecutive cells of a box with `convert(scalar, vector)`. Formulas need not hold inside solids, so
/// those get the profiles' constants.
template <class T, class Convert>
Flow::Piece<T> filler(const Profiles& profiles, const Domain& domain, const Voxels& voxels, const Box& box,
                      const Convert& convert) {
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

}  // namespace

void set_sources(Flow& flow, const Setup& setup, const Sources& sources, const Voxels& voxels,
                 const Units& units) {
  const Profiles profiles{sources.viscosity, "sources.viscosity", sources.acceleration,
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

void set_initial_state(Flow& flow, const Setup& setup, const Voxels& voxels, const Units& units) {
  const Profiles profiles{setup.initial.pressure, "initial.pressure", setup.initial.velocity,
                          "initial.velocity"};
  flow.write(Selection::of(voxels.block.own),
             filler<Sample>(profiles, setup.domain, voxels, voxels.block.own,
                            [&](double pressure, const Vec3& velocity) {
                              return Sample{pressure / units.pressure(), (1 / units.speed()) * velocity};
                            }));
  if (varies(setup.initial.velocity)) flow.add_stress();
}

}  // namespace lbm
