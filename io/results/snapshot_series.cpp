#include "io/results/snapshot_series.hpp"

#include <fmt/format.h>

#include "io/results/snapshot_files.hpp"
#include "solver/ranks/mpi_library.hpp"

namespace lbm {

namespace fs = std::filesystem;

SnapshotSeries::SnapshotSeries(ResultsFolder& folder, Simulation& simulation, const SnapshotOutput& output,
                               std::string case_text)
    : folder_(folder),
      simulation_(simulation),
      output_(output),
      case_text_(std::move(case_text)),
      ranks_(simulation.ranks().duplicate()),
      snapshot_(simulation, output.request) {
  std::vector<StepFile> later;
  for (const StepFile& file : step_files(folder.files(), snapshot_prefix)) {
    if ((file.ending == ".hdf") != (output.format == SnapshotFormat::hdf5)) continue;
    const bool is_piece = file.ending.starts_with('/');
    if (file.step > simulation.step()) later.push_back(file);
    if (file.step <= simulation.step() && !is_piece) files_.push_back(file);
  }
  if (!files_.empty() || !later.empty()) publish_index();
  for (const StepFile& file : later) folder.remove(file.name);
  last_step_ = simulation.ranks().each(files_.empty() ? Index{-1} : files_.back().step).front();
}

std::string SnapshotSeries::index_name(SnapshotFormat format) {
  return format == SnapshotFormat::hdf5 ? "flow.hdf.series" : "flow.pvd";
}

void SnapshotSeries::add() {
  if (simulation_.step() == last_step_) return;
  finish();
  last_step_ = simulation_.step();
  snapshot_.take();
  const bool in_background = !simulation_.ranks().any(ranks_.count() > 1 && !mpi_serves_threads());
  writing_ = std::async(in_background ? std::launch::async : std::launch::deferred, [this] {
    try {
      simulation_.device().adopt_thread();
      write();
      ranks_.agree();
    } catch (const std::exception&) {
      ranks_.settle(Failure::current()).raise();
    }
  });
  if (!in_background) finish();
}

void SnapshotSeries::check() {
  if (writing_.valid() && writing_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) finish();
}

void SnapshotSeries::finish() {
  if (writing_.valid()) writing_.get();
}

void SnapshotSeries::write() {
  const bool is_hdf = output_.format == SnapshotFormat::hdf5;
  const std::string ending = is_hdf ? ".hdf" : ranks_.count() == 1 ? ".vti" : ".pvti";
  const std::string name = step_file_name(snapshot_prefix, snapshot_.step, ending);
  if (ending == ".pvti") {
    folder_.publish(name, write_pieces());
  } else {
    folder_.publish_together(ranks_, name, [&](const fs::path& file) {
      is_hdf ? write_hdf_snapshot(file, snapshot_, ranks_, output_.compress, case_text_)
             : write_vti_snapshot(file, snapshot_, output_.compress);
    });
  }
  files_.push_back({name, snapshot_.step, ending});
  publish_index();
}

/// Returns the text that joins them.
std::string SnapshotSeries::write_pieces() {
  std::vector<std::string> names;
  std::vector<std::string> links;
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    const std::string name =
        step_file_name(snapshot_prefix, snapshot_.step, fmt::format("/piece_{}.vti", rank));
    names.push_back(snapshot_.piece(rank).is_empty() ? "" : name);
    links.push_back(name.substr(name.find('/') + 1));
  }
  folder_.publish_each(ranks_, names,
                       [&](const fs::path& file) { write_vti_snapshot(file, snapshot_, output_.compress); });
  return pvti_text(snapshot_, links);
}

void SnapshotSeries::publish_index() {
  const bool is_hdf = output_.format == SnapshotFormat::hdf5;
  std::vector<std::string> lines;
  for (const StepFile& file : files_) {
    const double time = static_cast<double>(file.step) * snapshot_.units.time;
    lines.push_back(is_hdf
                        ? fmt::format(R"(  {{"name": "{}", "time": {:.13g}}})", file.name, time)
                        : fmt::format("    <DataSet timestep=\"{:.13g}\" file=\"{}\"/>\n", time, file.name));
  }
  folder_.publish(index_name(output_.format),
                  is_hdf
                      ? fmt::format("{{\"file-series-version\": \"1.0\", \"files\": [\n{}\n]}}\n",
                                    fmt::join(lines, ",\n"))
                      : fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n"
                                    "  <Collection>\n{}  </Collection>\n</VTKFile>\n",
                                    fmt::join(lines, "")));
}

}  // namespace lbm
