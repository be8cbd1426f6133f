// Where boundaries and zones touch the scalars: a sparse list of cells, and what each agent does there.
#pragma once

#include "kernels/exact_sum.hpp"
#include "kernels/given.hpp"
#include "kernels/lattice.hpp"

namespace lbm {

/// A cell's contacts stand in this order.
enum class ContactKind : std::uint8_t {
  /// Links through which air enters or leaves.
  port,
  /// A face in the middle of a filter.
  gate,
  /// A cell of a zone.
  volume,
  /// A link along an axis to a wall.
  wall
};

struct Contact {
  ContactKind kind;
  /// Of a gate.
  std::uint8_t face;
  /// Whether a port has a set pressure.
  bool is_vent;
  /// An inlet, an outlet, a zone, or one patch of a wall; and the number of this place among its own.
  int agent, site;
  /// Of a port: its links, and its cell's place in the list of cells with ports.
  Directions links;
  int port_cell;
  /// The area of a wall, or a volume.
  float weight;
  /// Of a wall.
  float distance;
  Triple<float> normal, velocity;
};

struct ContactList {
  const Index* offsets;
  /// Where each cell's contacts begin, and those of the last one end.
  const Index* starts;
  const Contact* contacts;
  Index cell_count;
  /// For each port, the mass that enters in this step of the transport.
  float* masses;
};

/// What one agent does to one scalar.
struct Effect {
  enum class Kind : std::uint8_t {
    /// Air that enters has the value of its cell.
    none,
    /// Air enters with the given value, and with `passing` of what leaves through the intake.
    supply,
    /// Adds the given amount for each unit of weight and each step.
    source,
    /// A wall at the given temperature.
    film,
    /// Conducts to the given temperature.
    conductor
  };

  Kind kind = Kind::none;
  Given given;
  float conductance = 0;
  /// The share that gets through a gate, or from an intake.
  float passing = 1;
  /// An agent; negative if there is none.
  int intake = -1;
};

/// Over an agent's contacts, in one step of the transport. Amounts count in the scalar's scale.
struct ContactSums {
  ExactSum amount, mass, mass_out;
  /// The value at the ports times the size of their flows, and those sizes.
  ExactSum carried, traffic;
};

/// What an agent has done to a scalar. An amount is a value times the mass of a cell.
struct Account {
  /// Brought to the air since the start, and in the last step of the flow.
  double total = 0, rate = 0;
  /// At its ports, weighted by flow.
  double value = 0;
  /// The mass that it has brought, and the sum of that over the steps.
  double mass = 0, mass_steps = 0;
  /// The mass that has left through it, whatever else has entered.
  double mass_out = 0;
};

}  // namespace lbm
