// The solids and the radiation of a case, in SI units. All of it is whole, and the same, on every rank.
#pragma once

#include "solver/radiation/ray_tracer.hpp"
#include "solver/radiation/surfels.hpp"
#include "solver/scalars/conditions.hpp"
#include "solver/solids/matter.hpp"
#include "solver/solids/solid_grid.hpp"

namespace lbm {

/// A value of the case at some places, each of which acts on a target with a factor.
struct Supply {
  /// Of its boundary or part, and of the value.
  std::string name, key;
  Profile value;
  bool is_temperature;
  std::vector<Vec3> points;
  std::vector<int> targets;
  std::vector<double> factors;

  void add(const Vec3& point, int target, double factor) {
    points.push_back(point);
    targets.push_back(target);
    factors.push_back(factor);
  }
};

/// Some surfels of one panel, which have one temperature.
struct WallElement {
  int patch, panel;
  Vec3 point{};
  double area = 0;
  /// The part of that which is across the sun's beam, and in it.
  double lit_area = 0;
  double emissivity = 0;
  /// Its temperature. With none, it is held at one, or else only reflects.
  Weights nodes;
};

/// A conducting part, or one patch of a wall with layers.
struct SolidBody {
  int surface, boundary;
  /// For each of its nodes.
  Weights volumes;
  /// The places within it at which it may be hottest.
  std::vector<Weights> places;
};

struct ThermalPlan {
  Matter matter;
  Network network;
  std::vector<double> initial_temperatures;
  /// By part.
  std::map<int, SolidGrid> grids;
  std::vector<SolidBody> bodies;

  /// By name and key. A supply's targets are links, each of which brings the value times the factor. What is
  /// held are elements.
  std::map<std::string, Supply> supplies, held;
  WallCoupling coupling;

  std::optional<Surfels> surfels;
  /// By surfel.
  std::vector<int> element_of;
  std::vector<WallElement> elements;
  int panel_count = 0;
  /// Only with radiation.
  std::optional<RayTracer> tracer;

  /// What gives the temperature at a point; nothing unless that lies in a part that conducts.
  std::optional<Weights> weights_at(const Vec3& point) const;

  /// Lets a wall's heat act on so much area, whose temperature these nodes give. `contact` is the conductance
  /// between the two, where the wall holds a temperature.
  void add_wall_supply(const BoundaryCondition& wall, const Vec3& point, double area, Weights nodes,
                       double contact);
  /// Collective. Of some nodes, from a profile at their points, or else from the air's.
  void set_initial_temperatures(const Setup& setup, const Block& block, const std::optional<Profile>& given,
                                const std::string& key, std::span<const int> nodes,
                                std::span<const Vec3> points);
};

/// Collective. It has the parts and their contacts, and is null if the case has neither solids nor radiation.
/// The setup must outlive it. Throws a SetupError for a part that cannot conduct.
std::unique_ptr<ThermalPlan> plan_solids(const Setup& setup, const VoxelLevels& levels);

}  // namespace lbm
