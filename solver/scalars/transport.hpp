#pragma once

#include "solver/flow_parts.hpp"
#include "solver/ranks/ghost_exchange.hpp"
#include "solver/ranks/shared_sums.hpp"
#include "solver/scalars/transport_plan.hpp"

namespace lbm {

/// Moves temperature and scalars with a flow, on its device and in lattice units, by finite volumes. Its
/// functions are collective, but for those that give its parts.
class Transport {
 public:
  static Index grid_bytes(const Grid& grid, int scalar_count, bool has_means);
  /// What ranks trade for each ghost.
  static Index ghost_bytes(const Setup& setup);

  /// `boundary` is the flow's. All scalars start at their ambient values.
  Transport(const FlowParts& flow, const Boundary& boundary, const BodyForce& body,
            const TransportPlan& plan);

  /// Of the flow, in one of its own.
  int steps() const { return steps_; }
  const ScalarField& scalars() const { return scalars_; }
  const BodyForce& body_force() const { return body_; }

  /// To follow any change of the values from outside. It brings the ghosts and the buoyancy up to date.
  void spread();
  /// Takes the mass from a flow that has just been set, and measures what the agents do to it.
  void start(const Field& field);
  /// Catches up with a flow whose step is a multiple of `steps`. Returns before a GPU has finished.
  void advance(const Field& field);

  /// `count` includes this sample.
  void average(Index count);
  void fill_mean_ghosts() { fill_ghosts(scalars_.mean(0), value_ghosts_.get()); }

  struct Totals {
    /// Of the values, and of those times the cells' masses.
    double value, amount;
    float lowest, highest;
  };
  /// Over the air among some of the block's own cells, on all ranks.
  Totals measure(const Field& field, const Selection& selection, int scalar, bool of_means) const;

  /// Of the air that carries the scalars, less one for each cell.
  double mass_excess(const Field& field) const;

  /// Apart from the arrays, these are the whole state. Accounts go by scalar and then by agent.
  std::vector<Account> accounts() const { return accounts_.download(); }
  double scale(int scalar) const { return carried_[scalar].scale; }
  void restore(const std::vector<Account>& accounts, const std::vector<double>& scales);

 private:
  RowTask rows() const { return {scalars_, flow_.clock}; }
  ContactList contacts() const {
    return {offsets_.data(), starts_.data(), contacts_.data(), offsets_.count(), masses_.data()};
  }
  Totals measure(const Field& field, const Selection& selection, int array, const float* remainders,
                 double scale) const;
  void fill_ghosts(int first_array, GhostExchange* exchange);
  void find_fluxes(const Field& field, SampleAir::Stage stage);
  void touch(int scalar) const;
  void close_accounts(bool is_trial);

  FlowParts flow_;
  int steps_;
  std::vector<TransportPlan::Carried> carried_;
  int agent_count_;

  Buffer<FaceGroup> faces_;
  Buffer<float> arrays_;
  ScalarField scalars_;
  BodyForce body_;
  Buffer<Index> offsets_, starts_;
  Buffer<Contact> contacts_;
  Buffer<float> masses_;
  Buffer<BoundaryCell> port_cells_;
  Boundary ports_;
  Buffer<float> inflows_;
  Buffer<Effect> effects_;
  Buffer<Account> accounts_;
  Buffer<ContactSums> sums_;
  Buffer<double> scales_;
  Buffer<ValueSums> value_sums_;

  SharedSums shared_sums_;
  /// Null on one rank.
  std::unique_ptr<GhostExchange> air_ghosts_, value_ghosts_;
};

}  // namespace lbm
