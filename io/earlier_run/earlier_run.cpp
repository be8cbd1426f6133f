#include "io/earlier_run/earlier_run.hpp"

#include <fmt/format.h>

#include "io/case/turning.hpp"
#include "io/earlier_run/stored_flow.hpp"
#include "io/files/input_file.hpp"
#include "io/results/step_files.hpp"
#include "io/results/summary.hpp"
#include "solver/base/text.hpp"
#include "solver/grid/block.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse(const std::string& message) { throw SetupError("initial.from", message); }

/// The latest last, and of one step the checkpoint after the snapshot.
std::vector<fs::path> stored_flows(const fs::path& path) {
  if (!fs::exists(path)) refuse(fmt::format("{} does not exist. Name a results folder.", path.string()));
  if (!fs::is_directory(path)) return {path};
  if (const std::optional<EarlierSummary> summary = read_summary(path);
      summary && summary->status == "diverged") {
    refuse(fmt::format("the run in {} blew up. Name one of its earlier checkpoints or snapshots.",
                       path.string()));
  }
  std::vector<StepFile> files =
      find_step_files(path, snapshot_prefix, {".hdf", ".vti", ".pvti", ".vtu", ".pvtu"});
  for (const StepFile& file : find_step_files(path, checkpoint_prefix, {checkpoint_ending}))
    files.push_back(file);
  std::stable_sort(files.begin(), files.end(),
                   [](const StepFile& a, const StepFile& b) { return a.step < b.step; });
  std::vector<fs::path> paths;
  for (const StepFile& file : files) paths.push_back(path / file.name);
  return paths;
}

std::optional<StoredFlow> read_stored_flow(const fs::path& file, const Wanted& wanted, const Ranks& ranks) {
  try {
    open_input(file);
    const fs::path ending = file.extension();
    if (ending == checkpoint_ending) return read_checkpoint_flow(file, wanted, ranks);
    if (ending == ".hdf") return read_hdf_flow(file, wanted);
    if (ending == ".vti" || ending == ".pvti") return read_vtk_flow(file, wanted);
    if (ending == ".vtu" || ending == ".pvtu") return read_vtu_flow(file, wanted);
    throw InputError("it is no .h5, .hdf, .vti, .pvti, .vtu or .pvtu file");
  } catch (const InputError& error) {
    refuse(fmt::format("{} cannot be used: {}. Name another results folder, checkpoint or snapshot.",
                       file.string(), error.what()));
  }
}

/// `values` are the image's own. `otherwise` stands where the flow has none.
Profile profile_of(const std::shared_ptr<const StoredFlow>& earlier_flow, const std::vector<float>& values,
                   int component = 0, double otherwise = 0) {
  return {.of_space = [earlier_flow, &values, component, otherwise](std::span<const Vec3> points) {
    std::vector<double> result;
    for (const Vec3& point : points)
      result.push_back(earlier_flow->at(point, values, component).value_or(otherwise));
    return result;
  }};
}

void take_flow(const std::shared_ptr<const StoredFlow>& earlier_flow, const EarlierRun& earlier,
               const Wanted& wanted, Setup& setup, Diagnostics& diagnostics) {
  InitialState taken{.pressure = profile_of(earlier_flow, earlier_flow->pressure)};
  for (int axis = 0; axis < 3; ++axis)
    taken.velocity[axis] = profile_of(earlier_flow, earlier_flow->velocity, axis);
  for (const std::string& name : wanted.scalars) {
    if (const auto stored = earlier_flow->scalars.find(name); stored != earlier_flow->scalars.end()) {
      taken.scalars[name] = profile_of(earlier_flow, stored->second, 0,
                                       std::ranges::find(setup.scalars, name, &Scalar::name)->ambient);
    } else {
      diagnostics.notes.push_back(
          fmt::format("Initial state: the earlier run has no {}, so that starts at its default", name));
    }
  }
  turn_to_grid(setup.domain.frame, taken);
  InitialState& initial = setup.initial;
  if (earlier.gives_velocity) initial.velocity = taken.velocity;
  if (earlier.gives_pressure && !earlier_flow->pressure.empty()) {
    initial.pressure = taken.pressure;
    initial.counts_from = earlier_flow->ambient_pressure;
  }
  initial.is_settled =
      earlier.gives_pressure && !earlier_flow->pressure.empty() && taken.scalars.contains(temperature_name);
  initial.scalars.merge(taken.scalars);
}

void describe(const StoredFlow& earlier_flow, const fs::path& file, const Domain& domain,
              Diagnostics& diagnostics) {
  const Bounds stored =
      earlier_flow.domain.frame.bounds_to_map(earlier_flow.part.value_or(earlier_flow.domain.bounds()));
  const Bounds own = domain.frame.bounds_to_map(domain.bounds());
  if (!stored.overlaps(own)) {
    refuse(fmt::format("{} covers {} to {}, which is outside this domain. Name a run of the same place.",
                       file.string(), point_text(stored.min), point_text(stored.max)));
  }
  diagnostics.notes.push_back(fmt::format(
      "Initial state: from {}, with points {:.6g} m apart{}", file.string(),
      earlier_flow.domain.lattice(earlier_flow.listed.empty() ? 0 : earlier_flow.listed.back().level)
          .cell_size,
      earlier_flow.pressure.empty() ? " and no pressure" : ""));
  const Vec3 grace = std::max(domain.cell_size, earlier_flow.domain.cell_size) * Vec3{1, 1, 1};
  const Bounds covered{stored.min - grace, stored.max + grace};
  if (!covered.contains(own.min) || !covered.contains(own.max)) {
    diagnostics.warnings.push_back(
        fmt::format("The initial state covers only {} to {}. Beyond that, its outermost values hold on.",
                    point_text(stored.min), point_text(stored.max)));
  }
}

}  // namespace

void start_from(const EarlierRun& earlier, const Ranks& ranks, Setup& setup, Diagnostics& diagnostics) {
  const Box own = block_of(setup, ranks).own_in_whole();
  Wanted wanted{setup.domain.frame.bounds_to_map(
      Bounds{setup.domain.lattice().centre(own.begin), setup.domain.lattice().centre(own.end - Cell{1, 1, 1})}
          .grown(setup.domain.cell_size / 2))};
  for (const Scalar& scalar : setup.scalars) {
    if (!setup.initial.scalars.contains(scalar.name)) wanted.scalars.push_back(scalar.name);
  }
  // The other run may still be writing, so one rank decides which of its files there are.
  std::vector<fs::path> files = ranks.is_first() ? stored_flows(earlier.path) : std::vector<fs::path>{};
  for (;;) {
    const fs::path file = ranks.first_text(files.empty() ? "" : files.back());
    if (file.empty()) break;
    if (!files.empty()) files.pop_back();
    std::optional<StoredFlow> found = read_stored_flow(file, wanted, ranks);
    if (!found) continue;
    describe(*found, file, setup.domain, diagnostics);
    return take_flow(std::make_shared<const StoredFlow>(std::move(*found)), earlier, wanted, setup,
                     diagnostics);
  }
  refuse(fmt::format(
      "{} holds no checkpoint, and no snapshot with a velocity. Name the results folder of a run that "
      "wrote one.",
      earlier.path.string()));
}

}  // namespace lbm
