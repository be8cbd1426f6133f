#include "io/earlier_run/earlier_run.hpp"

#include <fmt/core.h>

#include "io/case/turning.hpp"
#include "io/earlier_run/flow_image.hpp"
#include "io/input_file.hpp"
#include "io/results/step_files.hpp"
#include "io/results/summary.hpp"
#include "solver/text.hpp"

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
  std::vector<StepFile> files = find_step_files(path, snapshot_prefix, {".hdf", ".vti", ".pvti"});
  for (const StepFile& file : find_step_files(path, checkpoint_prefix, {checkpoint_ending}))
    files.push_back(file);
  std::stable_sort(files.begin(), files.end(),
                   [](const StepFile& a, const StepFile& b) { return a.step < b.step; });
  std::vector<fs::path> paths;
  for (const StepFile& file : files) paths.push_back(path / file.name);
  return paths;
}

std::optional<FlowImage> read_image(const fs::path& file, const Wanted& wanted, const Ranks& ranks) {
  try {
    open_input(file);
    const fs::path ending = file.extension();
    if (ending == checkpoint_ending) return read_checkpoint_image(file, wanted, ranks);
    if (ending == ".hdf") return read_hdf_image(file, wanted);
    if (ending == ".vti" || ending == ".pvti") return read_vtk_image(file, wanted);
    throw InputError("it is no .h5, .hdf, .vti or .pvti file");
  } catch (const InputError& error) {
    refuse(fmt::format("{} cannot be used: {}. Name another results folder, checkpoint or snapshot.",
                       file.string(), error.what()));
  }
}

/// `values` are the image's own.
Profile profile_of(const std::shared_ptr<const FlowImage>& image, const std::vector<float>& values,
                   int component = 0) {
  return {.function = [image, &values, component](std::span<const Vec3> points) {
    std::vector<double> result;
    for (const Vec3& point : points) result.push_back(image->at(point, values, component));
    return result;
  }};
}

void take_image(const std::shared_ptr<const FlowImage>& image, const EarlierRun& earlier,
                const Wanted& wanted, Setup& setup, Remarks& remarks) {
  InitialState taken{.pressure = profile_of(image, image->pressure)};
  for (int axis = 0; axis < 3; ++axis) taken.velocity[axis] = profile_of(image, image->velocity, axis);
  for (const std::string& name : wanted.scalars) {
    if (const auto stored = image->scalars.find(name); stored != image->scalars.end()) {
      taken.scalars[name] = profile_of(image, stored->second);
    } else {
      remarks.notes.push_back(
          fmt::format("Initial state: the earlier run has no {}, so that starts at its default", name));
    }
  }
  turn_to_grid(setup.domain.frame, taken);
  InitialState& initial = setup.initial;
  if (earlier.gives_velocity) initial.velocity = taken.velocity;
  if (earlier.gives_pressure) initial.pressure = taken.pressure;
  initial.is_settled =
      earlier.gives_pressure && !image->pressure.empty() && taken.scalars.contains(temperature_name);
  initial.scalars.merge(taken.scalars);
}

void describe(const FlowImage& image, const fs::path& file, const Domain& domain, Remarks& remarks) {
  const Bounds stored = image.domain.frame.bounds_to_map(image.domain.bounds());
  const Bounds own = domain.frame.bounds_to_map(domain.bounds());
  if (!stored.overlaps(own)) {
    refuse(fmt::format("{} covers {} to {}, which is outside this domain. Name a run of the same place.",
                       file.string(), point_text(stored.min), point_text(stored.max)));
  }
  remarks.notes.push_back(fmt::format("Initial state: from {}, with points {:.6g} m apart{}", file.string(),
                                      image.domain.cell_size,
                                      image.pressure.empty() ? " and no pressure" : ""));
  const Vec3 grace = std::max(domain.cell_size, image.domain.cell_size) * Vec3{1, 1, 1};
  const Bounds covered{stored.min - grace, stored.max + grace};
  if (!covered.contains(own.min) || !covered.contains(own.max)) {
    remarks.warnings.push_back(
        fmt::format("The initial state covers only {} to {}. Beyond that, its outermost values hold on.",
                    point_text(stored.min), point_text(stored.max)));
  }
}

}  // namespace

void start_from(const EarlierRun& earlier, const Ranks& ranks, Setup& setup, Remarks& remarks) {
  const Box own = setup.block(ranks).own_in_whole();
  Wanted wanted{setup.domain.frame.bounds_to_map(
      {setup.domain.centre(own.begin), setup.domain.centre(own.end - Cell{1, 1, 1})})};
  for (const Scalar& scalar : setup.scalars) {
    if (!setup.initial.scalars.contains(scalar.name)) wanted.scalars.push_back(scalar.name);
  }
  // The other run may still be writing, so one rank decides which of its files there are.
  std::vector<fs::path> files = ranks.is_first() ? stored_flows(earlier.path) : std::vector<fs::path>{};
  for (;;) {
    const fs::path file = ranks.first_text(files.empty() ? "" : files.back());
    if (file.empty()) break;
    if (!files.empty()) files.pop_back();
    std::optional<FlowImage> found = read_image(file, wanted, ranks);
    if (!found) continue;
    describe(*found, file, setup.domain, remarks);
    return take_image(std::make_shared<const FlowImage>(std::move(*found)), earlier, wanted, setup, remarks);
  }
  refuse(fmt::format(
      "{} holds no checkpoint, and no snapshot with a velocity. Name the results folder of a run that "
      "wrote one.",
      earlier.path.string()));
}

}  // namespace lbm
