#include "solver/monitors/field_reader.hpp"

#include <algorithm>
#include <cstring>

#include "solver/base/parallel.hpp"
#include "solver/monitors/scalar_budgets.hpp"

namespace lbm {

namespace {

Resampling on_level(Resampling points, const Block& block) {
  for (int axis = 0; axis < 3; ++axis) {
    const double ratio = static_cast<double>(block.whole.cells[axis]) / points.cells[axis];
    points.first[axis] *= ratio;
    points.step[axis] *= ratio;
  }
  return {points.first, points.step, block.whole.cells, block.origin, true};
}

/// Those of a box of points that lie in the rank's own cells of a level, be they air or solid.
CellSet points_in(const Voxels& voxels, const Resampling& points, const Box& box) {
  const Block& block = voxels.block;
  const auto first_in = [&](int x) {
    return points.first_past(0, block.origin[0] + x, box.begin[0], box.end[0]);
  };
  std::vector<RowRun> runs;
  for (Index row = 0; row < box.rows().count(); ++row) {
    const Cell start = box.rows().start(row);
    const Cell cell = points.home(start) - block.origin;
    if (!block.own.rows().holds(cell)) continue;
    for (const CellRun& run : voxels.uncovered.in_row(cell))
      runs.push_back({start[2], start[1], first_in(std::max(run.begin, block.own.begin[0])),
                      first_in(std::min(run.end, block.own.end[0]))});
  }
  return CellSet(std::move(runs));
}

}  // namespace

FieldReader::FieldReader(Simulation& simulation, const Selection& cells)
    : simulation_(simulation), selection_(cells), count_(cells.count) {}

FieldReader::FieldReader(Simulation& simulation, std::vector<CellSet> cells) : simulation_(simulation) {
  for (CellSet& own : cells) count_ += parts_.emplace_back(Part{std::move(own)}).cells.count();
}

FieldReader::FieldReader(Simulation& simulation, const Resampling& points, const Box& box)
    : simulation_(simulation), points_(box), count_(box.count()) {
  for (const Voxels& voxels : simulation.voxel_levels()) {
    const Resampling own = on_level(points, voxels.block);
    parts_.push_back({points_in(voxels, own, box), own});
  }
}

void FieldReader::read_parts(Index value_bytes, void* values, const Read& read) const {
  char* const all = static_cast<char*>(values);
  if (parts_.empty()) return read(simulation_.base_level(), {}, selection_, 0, all);
  Index done = 0;
  for (const Level& level : simulation_.levels()) {
    const auto& [cells, resampling] = parts_[level.number()];
    // Points are gathered level by level, and then put in their places.
    std::vector<char> gathered(resampling.is_on ? cells.count() * value_bytes : 0);
    char* const to = resampling.is_on ? gathered.data() : all + done * value_bytes;
    level.select(cells.runs(), resampling.is_on ? Cell{} : level.block().origin,
                 [&, &points = resampling](const Selection& some, Index first) {
                   read(level, points, some, done + first, to + first * value_bytes);
                 });
    done += cells.count();
    if (!resampling.is_on) continue;
    const char* from = gathered.data();
    for (const RowRun& run : cells.runs()) {
      std::memcpy(all + points_.number(run.first()) * value_bytes, from, run.count() * value_bytes);
      from += run.count() * value_bytes;
    }
  }
}

void FieldReader::read_field(FieldKind kind, void* numbers) const {
  for (const Level& level : simulation_.levels())
    level.fill_ghosts_for(kind, parts_.empty() ? Resampling{} : parts_.front().resampling);
  read_parts(components_of(kind) * number_bytes(simulation_.storage()), numbers,
             [&](const Level& level, const Resampling& resampling, const Selection& some, Index /*first*/,
                 char* to) { level.read_field(some, resampling, kind, to); });
}

void FieldReader::read_scalar(int scalar, bool of_means, float* numbers) const {
  for (const Level& level : simulation_.levels())
    level.fill_ghosts_for_scalars(of_means, parts_.empty() ? Resampling{} : parts_.front().resampling);
  const auto filling = static_cast<float>(mean_over_air(simulation_, scalar, of_means));
  read_parts(sizeof(float), numbers,
             [&](const Level& level, const Resampling& resampling, const Selection& some, Index /*first*/,
                 char* to) {
               level.read_scalar(some, resampling, scalar, of_means,
                                 simulation_.setup().scalars[scalar].ambient, filling,
                                 reinterpret_cast<float*>(to));
             });
  const Solids* const solids = simulation_.solids();
  if (solids == nullptr || !simulation_.setup().is_temperature(scalar)) return;
  for_places([&](Index number, const Vec3& point, bool is_air) {
    if (const std::optional<Weights> weights = is_air ? std::nullopt : solids->weights_at(point))
      numbers[number] = static_cast<float>(solids->temperature(*weights, of_means));
  });
}

void FieldReader::read_populations(void* numbers) const {
  read_parts(0, numbers,
             [&](const Level& level, const Resampling& /*resampling*/, const Selection& some, Index before,
                 char* /*to*/) {
               level.read_populations(some, [&](Index first, std::span<const double> piece) {
                 const Index cells = std::ssize(piece) / direction_count;
                 for (int i = 0; i < direction_count; ++i) {
                   const Index to = i * count_ + before + first;
                   if (number_bytes(simulation_.storage()) == sizeof(float)) {
                     std::copy_n(&piece[i * cells], cells, static_cast<float*>(numbers) + to);
                   } else {
                     std::copy_n(&piece[i * cells], cells, static_cast<double*>(numbers) + to);
                   }
                 }
               });
             });
}

void FieldReader::for_places(const std::function<void(Index, const Vec3&, bool)>& visit) const {
  const TurningCover cover(simulation_);
  const auto visit_in = [&](const Voxels& voxels, const Cell& cell, Index number, const Vec3& point) {
    if (voxels.block.own.holds(cell))
      visit(number, point, voxels.is_active(cell) && !cover.holds(voxels.block.centre(cell)));
  };
  parallel_for(selection_.count, [&](Index i) {
    visit_in(simulation_.voxels(), selection_.cell(i), i, simulation_.block().centre(selection_.cell(i)));
  });
  std::vector<Index> firsts{0};
  for (std::size_t level = 0; level < parts_.size(); ++level) {
    const Voxels& voxels = simulation_.voxel_levels()[level];
    const std::vector<RowRun>& runs = parts_[level].cells.runs();
    const Resampling& points = parts_[level].resampling;
    firsts = {firsts.back()};
    for (const RowRun& run : runs) firsts.push_back(firsts.back() + run.count());
    parallel_for(std::ssize(runs), [&](Index n) {
      for (Cell at = runs[n].first(); at[0] < runs[n].end; ++at[0]) {
        const Vec3 place = points.is_on
                               ? Vec3{points.place(0, at[0]), points.place(1, at[1]), points.place(2, at[2])}
                               : to_vec3(at);
        visit_in(voxels, (points.is_on ? points.home(at) : at) - voxels.block.origin,
                 points.is_on ? points_.number(at) : firsts[n] + at[0] - runs[n].begin,
                 voxels.block.lattice.to_world(place));
      }
    });
  }
}

void FieldReader::mark_solids(std::uint8_t* marks) const {
  std::fill_n(marks, count_, 1);
  for_places([&](Index number, const Vec3& /*point*/, bool is_air) { marks[number] = is_air ? 0 : 1; });
}

}  // namespace lbm
