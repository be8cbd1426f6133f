#include "io/results/snapshot_series.hpp"

#include <fmt/format.h>

#include "io/results/snapshot_files.hpp"

namespace lbm {

std::string SnapshotSeries::index_name(SnapshotFormat format) {
  return format == SnapshotFormat::hdf5 ? "flow.hdf.series" : "flow.pvd";
}

void SnapshotSeries::add(const Snapshot& snapshot) {
  if (!items_.empty() && items_.back().time == snapshot.time) return;
  const bool is_hdf = format_ == SnapshotFormat::hdf5;
  const std::string name = fmt::format("{}{:09}.{}", file_prefix, snapshot.step, is_hdf ? "hdf" : "vti");
  folder_.publish(name, [&](const std::filesystem::path& file) {
    is_hdf ? write_hdf_snapshot(file, snapshot, case_text_) : write_vti_snapshot(file, snapshot);
  });
  items_.push_back({name, snapshot.time});
  folder_.publish(index_name(format_), is_hdf ? series_index() : collection_index());
}

std::string SnapshotSeries::series_index() const {
  std::vector<std::string> lines;
  for (const Item& item : items_) {
    lines.push_back(fmt::format(R"(  {{"name": "{}", "time": {:.13g}}})", item.name, item.time));
  }
  return fmt::format("{{\"file-series-version\": \"1.0\", \"files\": [\n{}\n]}}\n", fmt::join(lines, ",\n"));
}

std::string SnapshotSeries::collection_index() const {
  std::string text =
      "<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n  <Collection>\n";
  for (const Item& item : items_) {
    text += fmt::format("    <DataSet timestep=\"{:.13g}\" file=\"{}\"/>\n", item.time, item.name);
  }
  return text + "  </Collection>\n</VTKFile>\n";
}

}  // namespace lbm
