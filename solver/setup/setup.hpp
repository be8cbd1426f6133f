// What is to be simulated, in SI units.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/grid/grid.hpp"
#include "solver/base/cell_set.hpp"
#include "solver/base/diagnostics.hpp"
#include "solver/setup/boundary_condition.hpp"
#include "solver/setup/control_outputs.hpp"
#include "solver/setup/domain.hpp"
#include "solver/setup/rotor.hpp"
#include "solver/surfaces/holes.hpp"

namespace lbm {

/// Air at 20 degC and 1 atm, unless set otherwise.
struct Fluid {
  double density = 1.204;
  double kinematic_viscosity = 1.516e-5;
  double specific_heat = 1006;
  double prandtl = 0.71;
  /// The true one, which then sets the step.
  std::optional<double> sound_speed;

  /// For each cubic metre.
  double heat_capacity() const { return density * specific_heat; }
};

struct Particle {
  double diameter, density;
};

/// Something that the air carries.
struct Scalar {
  std::string name;
  double diffusivity;
  bool is_age = false;
  /// What the air outside has: the reference temperature, or zero.
  double ambient = 0;
  std::optional<Particle> particle;
  /// For each second.
  double decay_rate = 0;
};

inline constexpr const char* temperature_name = "temperature";

/// Of the air that enters there.
inline Profile given_temperature(const BoundaryCondition& boundary, const Profile& otherwise) {
  const auto given = boundary.carried.find(temperature_name);
  return given == boundary.carried.end() ? otherwise : given->second;
}

struct Line {
  Vec3 from, to;
};

/// A sheet, and the way in which the flow through it counts.
struct Section {
  Mesh sheet;
  Vec3 forward;
};

struct Part {
  std::string name;
  Mesh mesh;
  /// A file may be in another unit than its reader thought; a shape cannot.
  bool from_file = false;
  Holes holes = Holes::automatic;
  /// How coarsely its file stores the corners.
  double rounding = 0;
  /// Of a cylinder.
  std::optional<Line> axis;
  /// If the part itself turns.
  std::optional<Rotation> spin;
  std::optional<Conductor> conductor;
  std::optional<double> emissivity;
};

/// For each of its solids, whether it goes by the name. Throws a SetupError for `key` if none does.
std::vector<bool> solids_named(const Mesh& mesh, const std::string& name, const std::string& key);

struct Fan {
  /// Flow rates, rising, each with its rise in pressure. Empty if the flow rate is set.
  std::vector<std::array<double, 2>> curve;
  Profile flow_rate{};
  /// The angle between the air that leaves and the axis, anticlockwise as seen from downstream.
  double swirl = 0;
  /// Whether the curve gives fan static pressure: the rise less the dynamic pressure of the air that leaves.
  bool is_static = false;
};

/// Air at face speed u loses linear u + quadratic u^2 of pressure.
struct Porous {
  double linear = 0, quadratic = 0;
  /// Whether that is for each metre, and not for the whole zone.
  bool is_per_metre = false;
};

struct Zone {
  std::string name;
  Mesh shape;
  /// The way through it: along this line, or with `is_radial` away from it. A fan or a rotor has one, and
  /// turns about it.
  std::optional<Line> axis;
  bool is_radial = false;
  /// At most one of these.
  std::optional<Fan> fan;
  std::optional<Porous> porous;
  std::optional<Rotor> rotor;
  /// For the temperature, watts.
  Profiles sources;
  Shares removes;

  /// Whether it acts on the air that passes through it.
  bool has_passage() const { return fan || porous || !removes.empty(); }
};

/// Cells that are to be of a level, or finer: those in a shape or at surfaces, and within a distance of them.
struct Refinement {
  std::string name;
  int level;
  double distance = 0;
  std::optional<Mesh> shape;
  std::vector<int> faces;
  std::vector<PartPlace> parts;
  /// Only so much of those faces and parts.
  std::optional<Mesh> within;
};

/// The bounds within which the solver places levels itself. At least one is set.
struct AutomaticRefinement {
  std::optional<int> finest_level;
  std::optional<double> most_cells;
};

/// Keeps the numbers of a level's cells within 64 bits.
inline constexpr int most_refined_cells_per_side = 1 << 20;
inline constexpr int finest_possible_level = 12;
/// A band is so many of its own cells thick, unless the case says otherwise.
inline constexpr int usual_band_cells = 8;

struct InitialState {
  Triple<Profile> velocity{};
  /// By default the ambient one.
  std::optional<Profile> pressure;
  /// Set if that is the gauge pressure of an earlier run: the ambient pressure of that run.
  std::optional<double> counts_from;
  /// What is not named is ambient.
  Profiles scalars;
  /// Whether the pressure already bears the weight of warm and cold air.
  bool is_settled = false;
};

inline constexpr Index most_steps = 1'000'000'000'000;

/// What is not set is chosen by the solver; of `end` and `steps` one must be set.
struct Timing {
  std::optional<double> end;
  std::optional<Index> steps;
  std::optional<double> step;
  std::optional<double> ramp;
  /// Switches the means on.
  std::optional<double> average_from;

  /// What an earlier part of the same run chose. It stands in for `step` and `ramp`.
  struct Kept {
    double time_step, ramp_steps;
    int transport_steps = 0;
    /// Format 1 has none, and counts from zero.
    std::optional<double> ambient_pressure;
    /// So it was in runs that began in format 1, for outlets that name no temperature.
    bool is_reference_beyond_outlets = false;
  };
  std::optional<Kept> kept;
};

enum class Precision : std::uint8_t { single_precision, double_precision };

constexpr const char* precision_name(Precision precision) {
  return precision == Precision::double_precision ? "double" : "single";
}

enum class Layout : std::uint8_t { automatic, distributions, compact };

/// What acts on the air from place to place, on top of the fluid's viscosity and the domain's acceleration.
/// The automatic time step does not allow for it.
struct Sources {
  Profile viscosity{};
  Triple<Profile> acceleration{};
};

/// Where one of two overset grids leaves the air to the other, in the whole grid of a level.
struct Overlap {
  int level = 0;
  /// The cells beyond the seam, which the other grid counts. Of those, the fringe is interpolated from the
  /// other grid after each step, and the idle ones are not stepped at all.
  CellSet foreign, fringe, idle;
};

/// What makes a case that of a grid which turns within another's. Only its finest level has air.
struct TurningFrame {
  /// One of those that it turns with.
  int part;
  CellSet cells;
  Overlap overlap;
  bool keeps_pockets;
  /// For each boundary, the resting case's that it stands for; negative if there is none.
  std::vector<int> resting_boundaries;
  /// The resting case's.
  double ambient_temperature = 0;
  std::vector<double> scalar_scales;
};

struct Setup {
  Fluid fluid;
  Domain domain;
  std::vector<Part> parts;
  /// None lies on a periodic face, or shares one that slips. What they leave is a resting wall.
  std::vector<BoundaryCondition> boundaries;
  std::vector<Zone> zones;
  /// With heat, the temperature is the first scalar.
  std::optional<Heat> heat;
  std::vector<Scalar> scalars;
  /// Shared with the profiles that read them. Null if the case has no controls, and in a turning grid.
  std::shared_ptr<ControlOutputs> control_outputs;
  std::vector<Refinement> refinements;
  std::optional<AutomaticRefinement> automatic_refinement;
  InitialState initial;
  Timing time;
  Precision precision = Precision::single_precision;
  Layout layout = Layout::automatic;
  /// Whether walls that the grid does not resolve get the wall model.
  bool models_walls = true;
  std::optional<Sources> sources;
  /// How many blocks to cut the grid into along each axis, if that is not left to the solver.
  std::optional<Triple<int>> blocks;
  /// Those blocks, if they have been chosen before the plan is made.
  std::vector<Box> block_boxes;
  /// For each level but the finest, the cells that the next one covers. The plan turns the refinements into
  /// these.
  std::vector<CellSet> covered_cells;
  /// Tests switch this off, to compare with a grid that stores and sweeps all alike.
  bool follows_air = true;
  /// At least; tests ask for more. The flow needs one layer of ghosts, and scalars two.
  int ghost_depth = 1;
  std::optional<TurningFrame> turning_frame;

  int surface_count() const { return surface_of_part(static_cast<int>(parts.size())); }
  /// Of a part that has one.
  const Rotation& spin_of(int part) const { return parts[part].spin.value(); }
  /// Whether a part is for this grid to describe: a resting one, or in a turning grid a turning one.
  bool is_own(int part) const { return parts[part].spin.has_value() == turning_frame.has_value(); }
  bool is_temperature(int scalar) const { return heat && scalar == 0; }
  bool has_radiation() const { return heat && heat->has_radiation; }
  /// Null for a face, and for a part without a material.
  const Conductor* conductor_at(int surface) const;
  Profile initial_value(int scalar) const;
  /// Whether the viscosity or the acceleration differs from cell to cell.
  bool medium_varies() const;
  /// Whether the step follows the flow.
  bool has_free_step() const { return !time.step && !fluid.sound_speed; }
  std::string surface_name(int surface) const;
  /// Null unless a boundary is on all of the face.
  const BoundaryCondition* boundary_at(int face) const;

  /// Where a cut shows the most: the middle of the largest body, or else of the domain.
  Vec3 focus() const;
  Grid grid(int level = 0) const;

  int level_count() const { return static_cast<int>(covered_cells.size()) + 1; }
  double finest_cell_size() const { return domain.lattice(level_count() - 1).cell_size; }
  bool asks_for_levels() const { return !refinements.empty() || automatic_refinement; }
  /// In place of the refinements.
  void keep_levels(std::vector<CellSet> covered);
  /// The finest that has a cell at a point.
  int level_at(const Vec3& point) const;
  /// The cells of the coarsest level round the two finest, with some room: what a close view should show.
  Box finest_window() const;
  /// The cells of a level, covered or not; and those that are not covered.
  CellSet region(int level) const;
  CellSet uncovered(int level) const;
};

/// The profile's values. Throws a SetupError for `key` where one is not a finite number.
std::vector<double> finite_values(const Profile& profile, std::span<const Vec3> points,
                                  const std::string& key, double time = 0);
std::vector<double> finite_values_in_time(const Profile& profile, std::span<const double> times,
                                          const std::string& key);
std::vector<Vec3> finite_values(const Triple<Profile>& profile, std::span<const Vec3> points,
                                const std::string& key);

}  // namespace lbm
