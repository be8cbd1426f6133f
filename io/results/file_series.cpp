#include "io/results/file_series.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lbm {

FileSeries::FileSeries(ResultsFolder& folder, std::string stem, bool is_hdf, const Schedule& schedule)
    : folder_(folder),
      stem_(std::move(stem)),
      is_hdf_(is_hdf),
      files_(step_files(folder.files(prefix(stem_)), prefix(stem_))) {
  // The pieces of a .pvti file lie in a folder that is named for its step.
  std::erase_if(files_, [&](const StepFile& file) {
    return (file.ending == ".hdf") != is_hdf || file.ending.starts_with('/');
  });
  for (const StepFile& file : files_) times_[file.step] = schedule.time_at(file.step);
}

void FileSeries::add(Index step, double time, const std::string& ending) {
  times_[step] = time;
  files_.push_back({name_for(step, ending), step, ending});
  publish_index();
}

void FileSeries::rewind_all(ResultsFolder& folder, Index step, const Schedule& schedule) {
  std::set<std::pair<std::string, bool>> kinds;
  for (const std::string& name : folder.files()) {
    const std::size_t end = name.rfind("/step_");
    if (end != std::string::npos && !name.starts_with(checkpoint_prefix))
      kinds.emplace(name.substr(0, end), name.ends_with(".hdf"));
  }
  for (const auto& [stem, is_hdf] : kinds) {
    FileSeries series(folder, stem, is_hdf, schedule);
    std::erase_if(series.files_, [&](const StepFile& file) { return file.step > step; });
    series.files_.empty() ? folder.remove(index_name(stem, is_hdf)) : series.publish_index();
  }
  for (const auto& [stem, is_hdf] : kinds) {
    for (const StepFile& file : step_files(folder.files(prefix(stem)), prefix(stem))) {
      if (file.step > step) folder.remove(file.name);
    }
  }
}

void FileSeries::publish_index() {
  std::vector<std::string> lines;
  for (const StepFile& file : files_) {
    const double time = times_.at(file.step);
    const std::string link = file.name.substr(stem_.rfind('/') + 1);
    lines.push_back(is_hdf_ ? fmt::format(R"(  {{"name": "{}", "time": {:.13g}}})", link, time)
                            : fmt::format("    <DataSet timestep=\"{:.13g}\" file=\"{}\"/>\n", time, link));
  }
  folder_.publish(index_name(stem_, is_hdf_),
                  is_hdf_
                      ? fmt::format("{{\"file-series-version\": \"1.0\", \"files\": [\n{}\n]}}\n",
                                    fmt::join(lines, ",\n"))
                      : fmt::format("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n"
                                    "  <Collection>\n{}  </Collection>\n</VTKFile>\n",
                                    fmt::join(lines, "")));
}

}  // namespace lbm
