#include "io/report/saved_run.hpp"

#include <set>

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/report/answers.hpp"
#include "io/results/summary.hpp"

namespace lbm {
namespace {

/// The parser searches all keys of an object for each new one.
Json read_bounded(const std::filesystem::path& file, const std::vector<std::string>& named) {
  const std::set<std::string> wanted(named.begin(), named.begin() + std::min<Index>(std::ssize(named), 8));
  std::size_t count = 0;
  return Json::parse(open_input(file), [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (event != Json::parse_event_t::key) return true;
    if (depth == 1) count = 0;
    if (depth != 2) return depth <= 3;
    return ++count <= most_reported_columns || wanted.contains(parsed.get<std::string>());
  });
}

}  // namespace

void refuse_summary(const std::filesystem::path& folder, const Json::exception& error) {
  throw InputError(fmt::format("cannot read {}: {}. Restore it, or run the case again.",
                               (folder / summary_file).string(), error.what()));
}

SavedRun read_saved_run(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / summary_file;
  if (!std::filesystem::exists(file)) {
    throw InputError(
        fmt::format("{} has no {}. Name the results folder of a run that has ended, such as results/car.",
                    folder.string(), summary_file));
  }
  Node saved_case;
  Mistakes mistakes;
  mistakes.attempt([&] { saved_case = load_document(folder / case_file, mistakes); });
  try {
    Json summary = read_bounded(file, named_columns(saved_case));
    if (summary.at("format_version") > results_format_version)
      throw InputError(fmt::format("A newer lbm wrote {}. Use that one.", file.string()));
    const UserUnits units(saved_case);
    return {std::move(summary), std::move(saved_case), units};
  } catch (const Json::exception& error) {
    refuse_summary(folder, error);
  }
}

}  // namespace lbm
