#include "io/results/snapshot_series.hpp"

#include <utility>

#include <fmt/format.h>

#include "io/results/gathered_vti.hpp"
#include "io/results/snapshot_files.hpp"
#include "io/results/vtk_files.hpp"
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
      snapshot_(simulation, output.request),
      files_(folder, snapshot_stem, output.format == SnapshotFormat::hdf5, simulation.schedule()),
      last_step_(simulation.ranks().each(files_.last_step()).front()),
      seconds_to_write_(
          output.request.bytes_per_cell(simulation.setup()) *
          (snapshot_.cells().empty() ? simulation.setup().domain.cell_count() : 4 * simulation.cell_count()) /
          (output.compress ? slow_disk_bytes_per_second / 10 : slow_disk_bytes_per_second)) {}

std::string SnapshotSeries::index_name(SnapshotFormat format) {
  return FileSeries::index_name(snapshot_stem, format == SnapshotFormat::hdf5);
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
      const Stopwatch writing;
      write();
      seconds_to_write_ =
          std::max(std::exchange(has_written_, true) ? seconds_to_write() : 0, writing.seconds());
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
  // VTK does not read the direction of a .pvti file's grid.
  const bool is_in_pieces =
      ranks_.count() > 1 && (!snapshot_.frame.is_turned() || !snapshot_.cells().empty());
  const std::string ending = is_hdf ? ".hdf" : (is_in_pieces ? ".p" : ".") + piece_format();
  const std::string name = files_.name_for(snapshot_.step, ending);
  if (!is_hdf && is_in_pieces) {
    folder_.publish(name, write_pieces());
  } else {
    folder_.publish_together(ranks_, name, [&](const fs::path& file) {
      if (is_hdf) return write_hdf_snapshot(file, snapshot_, ranks_, output_.compress, case_text_);
      ranks_.count() == 1 ? write_piece(file) : write_gathered_vti(file, snapshot_, ranks_, output_.compress);
    });
  }
  files_.add(snapshot_.step, snapshot_.time, ending);
}

void SnapshotSeries::write_piece(const fs::path& file) const {
  if (!snapshot_.cells().empty()) return write_vtu(file, snapshot_, output_.compress);
  write_vti(file, image_of_snapshot(snapshot_, snapshot_.piece()), snapshot_.arrays, output_.compress);
}

/// Returns the text that joins them.
std::string SnapshotSeries::write_pieces() {
  std::vector<std::string> names;
  std::vector<std::string> links;
  for (int rank = 0; rank < ranks_.count(); ++rank) {
    const std::string name =
        files_.name_for(snapshot_.step, fmt::format("/piece_{}.{}", rank, piece_format()));
    names.push_back(snapshot_.cells().empty() && snapshot_.piece(rank).is_empty() ? "" : name);
    links.push_back(name.substr(name.find('/') + 1));
  }
  folder_.publish_each(ranks_, names, [&](const fs::path& file) { write_piece(file); });
  return snapshot_.cells().empty() ? pvti_text(snapshot_, links) : pvtu_text(snapshot_, links);
}

}  // namespace lbm
