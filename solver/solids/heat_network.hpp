#pragma once

#include <memory>

#include "solver/base/sparse_rows.hpp"

namespace lbm {

/// Nodes that store heat, and what conducts between them, in SI units.
struct Network {
  /// For each node. Those of one aggregate are neighbours, and move together in the solver's coarse step.
  std::vector<double> capacities;
  std::vector<int> aggregates;
  int aggregate_count = 0;
  /// The power that leaves each node, for each degree of every node. It is symmetric.
  std::vector<Weights> conductances;

  /// A link with weights w and conductance g takes the power g (w . T) from the nodes, shared out by w. That
  /// is a contact if the weights add up to zero, and otherwise one side of a supply.
  std::vector<Weights> links;
  std::vector<double> link_conductances;

  Index node_count() const { return std::ssize(capacities); }
  int add_node(int aggregate) {
    capacities.push_back(0);
    aggregates.push_back(aggregate);
    conductances.emplace_back();
    return static_cast<int>(node_count() - 1);
  }
  void connect(int first, int second, double conductance) {
    add_weights(conductances[first], {{first, 1}, {second, -1}}, conductance);
    add_weights(conductances[second], {{first, -1}, {second, 1}}, conductance);
  }
  int add_link(Weights weights, double conductance) {
    links.push_back(std::move(weights));
    link_conductances.push_back(conductance);
    return static_cast<int>(links.size() - 1);
  }
};

/// Solves a network's implicit steps, by conjugate gradients with a preconditioner of two levels.
class NetworkSolver {
 public:
  /// The network must outlive this.
  explicit NetworkSolver(const Network& network);
  NetworkSolver(const NetworkSolver&) = delete;
  NetworkSolver& operator=(const NetworkSolver&) = delete;
  ~NetworkSolver();

  /// What each link takes at these temperatures.
  std::vector<double> link_losses(std::span<const double> temperatures) const;
  /// The net power into each node, if each link also brings so much.
  std::vector<double> inflows(std::span<const double> temperatures, std::span<const double> brought) const;

  /// The change x at which `powers` go into conduction and into `diagonal` times x. However far it converges,
  /// no aggregate gains or loses heat.
  std::vector<double> solve(const std::vector<double>& diagonal, std::vector<double> powers);

 private:
  struct Coarse;

  std::vector<double> outflows(std::span<const double> temperatures, std::span<const double> brought) const;
  std::vector<double> coarse_step(const std::vector<double>& powers) const;

  const Network& network_;
  SparseRows<> conductances_, links_, links_by_node_;
  /// Of all that conducts.
  std::vector<double> diagonal_;
  std::unique_ptr<Coarse> coarse_;
};

}  // namespace lbm
