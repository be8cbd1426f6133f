// Where boundaries and zones touch the scalars: a sparse list of cells, and what each condition does there.
#pragma once

#include "kernels/base/exact_sum.hpp"
#include "kernels/base/time_table.hpp"
#include "kernels/grid/directions.hpp"
#include "kernels/scalars/wall_film.hpp"

namespace lbm {

/// A cell's sites stand in this order.
enum class SiteKind : std::uint8_t {
  /// Links through which air enters or leaves.
  open_face,
  /// A face in the middle of a filter.
  filter_face,
  /// A cell of a zone.
  volume,
  /// A face on which particles land, though no wall cuts its link: it slips, or is partly closed to another
  /// level.
  landing,
  /// A link along an axis to a wall.
  wall
};

struct ConditionSite {
  SiteKind kind;
  /// Of a gate or a wall.
  std::uint8_t face;
  /// Whether a port has a set pressure.
  bool is_vent;
  /// Whether another grid counts what it brings.
  bool is_foreign;
  /// An inlet, an outlet, a zone, or one patch of a wall; and the number of this place among its own. A wall
  /// whose temperature is only measured has no condition, and a negative number in its place.
  int condition, number;
  /// Of a port: its links, and its cell's place in the list of cells with ports.
  Directions links;
  int port_cell;
  /// The area of a wall or a landing, or a volume.
  float weight;
  /// Of a wall.
  WallFilm film;
  Triple<float> normal, velocity;
  int patch;
  /// Of a wall whose temperature the solids set; negative where they have none for it.
  int element = -1;

  /// `air` is the velocity of a wall's sample, and `drive` the clock's.
  LBM_INLINE FilmStream stream(const Triple<float>& air, double drive) const {
    float squared = 0;
    float across = 0;
    LBM_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const float u = air[axis] - drive * velocity[axis];
      squared = fma(u, u, squared);
      across = fma(u, normal[axis], across);
    }
    return {square_root(greater(fma(-across, across, squared), 0.0F)), -across};
  }
};

/// What the air has taken from a wall element since the solids last looked, and how much more it would have
/// for each degree. They count in cells of air times degrees, in fixed point, so that their terms' order
/// cannot show.
struct FilmSums {
  static constexpr float scale = 0x1p32F;

  Word heat, conductance;

  LBM_INLINE void add_atomically(float amount, float per_degree) {
    if (!(abs(amount) < 0x1p24F)) return;
    atomic_add(heat, static_cast<Word>(static_cast<std::int64_t>(scale * amount)));
    atomic_add(conductance, static_cast<Word>(static_cast<std::int64_t>(scale * per_degree)));
  }
};

struct SiteList {
  const Index* offsets;
  /// Where each cell's sites begin, and those of the last one end.
  const Index* starts;
  const ConditionSite* sites;
  Index cell_count;
  /// For each port, the mass that enters in this step of the transport.
  float* masses;
};

/// What one condition does to one scalar.
struct LatticeScalarRule {
  enum class Kind : std::uint8_t {
    /// Air that enters has the value of its cell.
    none,
    /// Air enters with the given value, and with `passing` of what leaves through the intake.
    inflow_value,
    /// Adds the given amount for each unit of weight and each step.
    source,
    /// A wall at the given temperature.
    wall_function,
    /// Conducts to the given temperature.
    robin,
    /// A wall at the temperature of its element.
    coupled,
    /// Particles stick to it.
    deposit
  };

  Kind kind = Kind::none;
  TimeTableEntry given;
  float conductance = 0;
  /// The share that gets through a gate, or from an intake.
  float passing = 1;
  /// A condition; negative if there is none.
  int intake = -1;
};

/// Over a condition's sites, in one step of the transport. Amounts count in the scalar's scale.
struct SiteSums {
  ExactSum amount, mass, mass_out;
  /// The value at the ports times the size of their flows, and those sizes.
  ExactSum carried, traffic;
};

/// What a condition has done to a scalar. An amount is a value times the mass of a cell, and time counts in
/// the longest steps.
struct ConditionBudget {
  /// Brought to the air since the start, and its latest rate.
  double total = 0, rate = 0;
  /// At its ports, weighted by flow.
  double value = 0;
  /// The mass that it has brought, and the sum of that over the steps.
  double mass = 0, mass_steps = 0;
  /// The mass that has left through it, whatever else has entered.
  double mass_out = 0;
  /// The weight of `value` among the levels'.
  double traffic = 0;
};

/// The budgets of all levels, `stride` apart.
struct LevelBudgets {
  const ConditionBudget* first;
  Index stride;
  int level_count;

  /// At a condition's ports on all levels, weighted by flow.
  LBM_INLINE double value(Index condition) const {
    if (level_count == 1) return first[condition].value;
    double carried = 0;
    double traffic = 0;
    for (int level = 0; level < level_count; ++level) {
      const ConditionBudget& budget = first[level * stride + condition];
      carried += budget.traffic * budget.value;
      traffic += budget.traffic;
    }
    return traffic > 0 ? carried / traffic : 0;
  }
};

}  // namespace lbm
