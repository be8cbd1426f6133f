#include "solver/stepping/turning_grid.hpp"

#include "solver/stepping/simulation.hpp"

namespace lbm {
namespace {

Overset::Side side_of(const Setup& setup, const Level& level) {
  return {setup, level.voxels(), level.parts(), level.boundaries().cuts(), level.find<Transport>()};
}

/// Collective. Copies a value for each of some cells, from their owners' level to every rank's turning one.
class CellCopier {
 public:
  CellCopier(const Level& from, const Level& to, const CellSet& cells, const Cell& origin)
      : from_(from),
        to_(to),
        own_(cells.within(from.block().own_in_whole())),
        all_(from.block().ranks.gather<RowRun>(own_.runs())),
        origin_(origin) {}

  template <class T, class Read>
  std::vector<T> gather(const Read& read) const {
    std::vector<T> values;
    from_.select(own_.runs(), from_.block().origin, [&](const Selection& some, Index /*first*/) {
      read(some,
           [&](Index, std::span<const T> piece) { values.insert(values.end(), piece.begin(), piece.end()); });
    });
    return from_.block().ranks.gather<T>(values);
  }

  template <class T, class Write>
  void scatter(const std::vector<T>& values, const Write& write) const {
    to_.select(all_, origin_, [&](const Selection& some, Index before) {
      write(some, [&](Index first, std::span<T> piece) {
        std::copy_n(values.begin() + before + first, piece.size(), piece.begin());
      });
    });
  }

  /// In the order of the values, and in the resting level's whole grid.
  const std::vector<RowRun>& runs() const { return all_; }

 private:
  const Level& from_;
  const Level& to_;
  CellSet own_;
  std::vector<RowRun> all_;
  Cell origin_;
};

}  // namespace

TurningGrid::TurningGrid(const TurningRegion& region, Setup setup, const Setup& resting, Level& host,
                         Clock* host_clock)
    : region_(region),
      simulation_(std::make_unique<Simulation>(std::move(setup), host.parts().device)),
      level_(simulation_->levels_.back()),
      overset_(region, side_of(resting, host), host_clock, side_of(simulation_->setup(), level_),
               *level_.find<FrameMotion>()) {
  simulation_->change_step(host.parts().schedule);
  simulation_->resume_processes();
  for (const std::unique_ptr<Process>& process : level_.processes()) process->start();
  copy_initial_state(resting, host);
  overset_.start();
  level_.refresh_forces();
}

TurningGrid::~TurningGrid() = default;

void TurningGrid::copy_initial_state(const Setup& resting, const Level& host) {
  const Cell origin = region_.origin(resting.domain);
  const CellCopier copier(host, level_, region_.cells, origin);
  for (const Scalar& scalar : resting.scalars) {
    const std::string field = Transport::value_field(scalar.name);
    copier.scatter(copier.gather<float>([&](const Selection& some, const Level::Piece<const float>& take) {
      host.staging().download<float>(some, 1, host.fields().movers_of(field).read, take);
    }),
                   [&](const Selection& some, const Level::Piece<float>& fill) {
                     level_.staging().upload<float>(some, level_.fields().movers_of(field).write, fill);
                   });
  }

  std::vector<Sample> samples = copier.gather<Sample>(
      [&](const Selection& some, const Level::Piece<const Sample>& take) { host.read(some, take); });
  const FrameMotion& motion = *level_.find<FrameMotion>();
  const Vec3 omega = motion.state().speed * attitude().axis;
  auto sample = samples.begin();
  for (const RowRun& run : copier.runs()) {
    for (Cell cell = run.first(); cell[0] < run.end; ++cell[0], ++sample)
      sample->velocity = sample->velocity - cross(omega, to_vec3(cell - origin) - motion.centre());
  }
  // A cell's momentum lags by half of its acceleration, which in turn follows from the velocity.
  for (int round = 0; round < 2; ++round) {
    copier.scatter(
        samples, [&](const Selection& some, const Level::Piece<Sample>& fill) { level_.write(some, fill); });
    level_.refresh_forces();
  }
  for (const std::unique_ptr<Process>& process : level_.processes()) process->start();
}

const std::string& TurningGrid::name() const {
  return simulation_->setup().parts[region_.parts.front()].name;
}

int TurningGrid::resting_boundary(int boundary) const {
  return simulation_->setup().turning_frame.value().resting_boundaries[boundary];
}

int TurningGrid::resting_owner(int number) const {
  const int surfaces = simulation_->setup().surface_count();
  if (number < surfaces) return number;
  const int boundary = resting_boundary(number - surfaces);
  return boundary < 0 ? -1 : surfaces + boundary;
}

Attitude TurningGrid::attitude() const {
  const Rotation& spin = simulation_->setup().spin_of(region_.parts.front());
  const FrameState state = level_.find<FrameMotion>()->state();
  return {spin.centre, normalized(spin.axis), state.angle, state.present_speed() / level_.units().time};
}

TurningCover::TurningCover(const Simulation& simulation) {
  for (const TurningGrid& grid : simulation.turning_grids()) grids_.emplace_back(&grid, grid.attitude());
}

bool TurningCover::holds(const Vec3& point) const {
  return std::ranges::any_of(grids_, [&](const auto& each) {
    const Voxels& voxels = each.first->level().voxels();
    const Lattice& lattice = voxels.block.lattice;
    if (!lattice.bounds().contains(point)) return false;
    const Vec3 place = each.second.point_at_start(point);
    const Cell cell = lattice.nearest_cell(place);
    return lattice.bounds().contains(place) && voxels.uncovered.holds(cell) && !voxels.is_active(cell);
  });
}

}  // namespace lbm
