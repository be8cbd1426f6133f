#include "solver/setup/coarsening.hpp"

namespace lbm {
namespace {

Domain with_cell_size(Domain domain, double cell_size) {
  for (int& cells : domain.cells)
    cells = std::max(1, static_cast<int>(std::lround(cells * domain.cell_size / cell_size)));
  domain.cell_size = cell_size;
  return domain;
}

}  // namespace

Setup coarsened(Setup setup, double most_cells) {
  const Domain fine = setup.domain;
  if (fine.cell_count() <= most_cells) return setup;
  double least_size = fine.cell_size;
  while (with_cell_size(fine, least_size).cell_count() > most_cells) least_size *= 1.01;
  // Patches lie on the faces, so these should stay where they are.
  const auto shift = [&](const Domain& coarse) { return length(coarse.size() - fine.size()); };
  setup.domain = with_cell_size(fine, least_size);
  const int longest = *std::max_element(fine.cells.begin(), fine.cells.end());
  const double side = longest * fine.cell_size;
  for (auto count = static_cast<int>(side / least_size); count > 0.75 * side / least_size; --count) {
    const Domain candidate = with_cell_size(fine, side / count);
    if (shift(candidate) < shift(setup.domain) - 1e-6 * least_size) setup.domain = candidate;
  }
  setup.time.step.reset();
  setup.fluid.sound_speed.reset();
  setup.covered_cells.clear();
  if (auto& automatic = setup.automatic_refinement; automatic && automatic->most_cells)
    *automatic->most_cells *= setup.domain.cell_count() / fine.cell_count();
  return setup;
}

Setup unrefined(Setup setup) {
  setup.keep_levels({});
  return setup;
}

}  // namespace lbm
