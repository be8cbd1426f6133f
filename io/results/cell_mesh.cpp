#include "io/results/cell_mesh.hpp"

#include <algorithm>

#include "kernels/base/errors.hpp"

namespace lbm {

namespace {

CellSet corners_of_all(const CellSet& cells) {
  CellSet all;
  for (int row = 0; row < 4; ++row) {
    std::vector<RowRun> runs;
    for (const auto& [z, y, begin, end] : cells.runs())
      runs.push_back({z + row / 2, y + row % 2, begin, end + 1});
    all = all.with(CellSet(std::move(runs)));
  }
  return all;
}

}  // namespace

CellMesh::CellMesh(const Domain& domain, int level, const CellSet& cells)
    : frame_(domain.frame), lattice_(domain.lattice(level)), cells_(cells), corners_(corners_of_all(cells)) {
  for (const RowRun& run : corners_.runs()) first_corners_.push_back(first_corners_.back() + run.count());
}

Vec3 CellMesh::place_of(const Cell& corner) const {
  return frame_.point_to_map(lattice_.min +
                             lattice_.cell_size * to_vec3(scaled({corner, corner}, lattice_.spans).begin));
}

std::array<Index, corners_per_cell> CellMesh::corners_of(const Cell& cell) const {
  const auto number = [&](int y, int z) {
    const std::span<const RowRun> row = corners_.in_row(cell[1] + y, cell[2] + z);
    const RowRun& run =
        *std::ranges::partition_point(row, [&](const RowRun& each) { return each.end <= cell[0]; });
    return first_corners_[&run - corners_.runs().data()] + cell[0] - run.begin;
  };
  const std::array rows{number(0, 0), number(1, 0), number(0, 1), number(1, 1)};
  return {rows[0], rows[0] + 1, rows[1] + 1, rows[1], rows[2], rows[2] + 1, rows[3] + 1, rows[3]};
}

bool floats_place_cells(const Domain& domain, int finest_level) {
  const Bounds box = domain.frame.bounds_to_map(domain.bounds());
  return 0x1p-24 * std::max(length(box.min), length(box.max)) < 1e-3 * domain.lattice(finest_level).cell_size;
}

std::vector<double> numbers_of_grid(const Domain& domain, const Bounds& covered) {
  std::vector<double> numbers{domain.cell_size, domain.frame.cosine, domain.frame.sine};
  for (const Vec3& three : {domain.min, to_vec3(domain.cells), to_vec3(domain.ratio()), domain.frame.pivot,
                            covered.min, covered.max})
    numbers.insert(numbers.end(), three.begin(), three.end());
  return numbers;
}

std::pair<Domain, Bounds> grid_of_numbers(const std::vector<double>& numbers) {
  if (numbers.size() != grid_number_count || !(numbers[0] > 0)) throw InputError("its grid makes no sense");
  Domain domain{.cell_size = numbers[0], .frame = {{}, numbers[1], numbers[2]}};
  for (int axis = 0; axis < 3; ++axis) {
    if (!(numbers[6 + axis] >= 1 && numbers[6 + axis] <= most_refined_cells_per_side))
      throw InputError("its grid makes no sense");
    domain.min[axis] = numbers[3 + axis];
    domain.cells[axis] = static_cast<int>(numbers[6 + axis]);
    domain.periodic[axis] = numbers[9 + axis] == 1;
    domain.frame.pivot[axis] = numbers[12 + axis];
  }
  const Bounds covered{{numbers[15], numbers[16], numbers[17]}, {numbers[18], numbers[19], numbers[20]}};
  if (!covered.overlaps(domain.bounds())) throw InputError("its grid makes no sense");
  return {domain, covered};
}

}  // namespace lbm
