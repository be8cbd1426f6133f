#include "solver/solids/heat_network.hpp"

#include <Eigen/SparseCholesky>

#include "solver/base/conjugate_gradients.hpp"

namespace lbm {

/// The network with one temperature for each aggregate.
struct NetworkSolver::Coarse {
  Eigen::SparseMatrix<double> conductances;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors;
};

NetworkSolver::NetworkSolver(const Network& network)
    : network_(network),
      conductances_(network.conductances),
      links_(network.links),
      links_by_node_(transposed(network.links, network.node_count())),
      diagonal_(network.node_count()),
      coarse_(std::make_unique<Coarse>()) {
  const auto aggregated = [&](const Weights& row) {
    Weights sums;
    for (const auto& [node, value] : row) add_weight(sums, network.aggregates[node], value);
    return sums;
  };
  std::vector<Eigen::Triplet<double>> entries;
  for (int node = 0; node < network.node_count(); ++node) {
    for (const auto& [other, value] : network.conductances[node])
      diagonal_[node] += other == node ? value : 0;
    entries.emplace_back(network.aggregates[node], network.aggregates[node], 0);
    for (const auto& [other, value] : aggregated(network.conductances[node]))
      entries.emplace_back(network.aggregates[node], other, value);
  }
  for (std::size_t link = 0; link < network.links.size(); ++link) {
    const double conductance = network.link_conductances[link];
    if (conductance == 0) continue;
    for (const auto& [node, weight] : network.links[link]) diagonal_[node] += conductance * weight * weight;
    const Weights sums = aggregated(network.links[link]);
    for (const auto& [row, first] : sums) {
      for (const auto& [column, second] : sums)
        entries.emplace_back(row, column, conductance * first * second);
    }
  }
  coarse_->conductances.resize(network.aggregate_count, network.aggregate_count);
  coarse_->conductances.setFromTriplets(entries.begin(), entries.end());
  coarse_->factors.analyzePattern(coarse_->conductances);
}

NetworkSolver::~NetworkSolver() = default;

std::vector<double> NetworkSolver::link_losses(std::span<const double> temperatures) const {
  std::vector<double> losses = links_.times(temperatures);
  for (std::size_t link = 0; link < losses.size(); ++link) losses[link] *= network_.link_conductances[link];
  return losses;
}

std::vector<double> NetworkSolver::outflows(std::span<const double> temperatures,
                                            std::span<const double> brought) const {
  std::vector<double> losses = link_losses(temperatures);
  for (std::size_t link = 0; link < brought.size(); ++link) losses[link] -= brought[link];
  std::vector<double> powers = conductances_.times(temperatures);
  std::ranges::transform(powers, links_by_node_.times(losses), powers.begin(), std::plus());
  return powers;
}

std::vector<double> NetworkSolver::inflows(std::span<const double> temperatures,
                                           std::span<const double> brought) const {
  std::vector<double> powers = outflows(temperatures, brought);
  std::ranges::transform(powers, powers.begin(), std::negate());
  return powers;
}

std::vector<double> NetworkSolver::coarse_step(const std::vector<double>& powers) const {
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(network_.aggregate_count);
  for (std::size_t node = 0; node < powers.size(); ++node) sums[network_.aggregates[node]] += powers[node];
  const Eigen::VectorXd changes = coarse_->factors.solve(sums);
  std::vector<double> step(powers.size());
  for (std::size_t node = 0; node < step.size(); ++node) step[node] = changes[network_.aggregates[node]];
  return step;
}

std::vector<double> NetworkSolver::solve(const std::vector<double>& diagonal, std::vector<double> powers) {
  const std::size_t count = powers.size();
  std::vector<double> change(count);
  if (count == 0) return change;
  // Keeps what touches nothing from making the matrix singular.
  constexpr double anchoring = 1e-13;
  std::vector<double> own(count);
  std::vector<double> inverse(count);
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(network_.aggregate_count);
  for (std::size_t node = 0; node < count; ++node) {
    own[node] = std::max(diagonal[node], anchoring * diagonal_[node] + 1e-100);
    inverse[node] = 1 / (own[node] + diagonal_[node]);
    sums[network_.aggregates[node]] += own[node];
  }
  Eigen::SparseMatrix<double> whole = coarse_->conductances;
  whole.diagonal() += sums;
  coarse_->factors.factorize(whole);

  const auto matrix = [&](const std::vector<double>& x) {
    std::vector<double> product = outflows(x, {});
    for (std::size_t node = 0; node < count; ++node) product[node] += own[node] * x[node];
    return product;
  };
  const auto preconditioner = [&](const std::vector<double>& residual) {
    std::vector<double> step = coarse_step(residual);
    for (std::size_t node = 0; node < count; ++node) step[node] += inverse[node] * residual[node];
    return step;
  };
  // What is left over comes back in the next step's powers. Changes under 1e-9 K are rounding.
  double goal = 0;
  conjugate_gradients(matrix, preconditioner, change, powers, 1000, [&](double size) {
    if (goal == 0) goal = std::max(1e-6 * size, 1e-18 * sums.sum());
    return size <= goal;
  });
  std::ranges::transform(change, coarse_step(powers), change.begin(), std::plus());
  return change;
}

}  // namespace lbm
