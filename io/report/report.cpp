#include "io/report/report.hpp"

#include <fmt/core.h>

#include "io/input_file.hpp"
#include "io/report/figures.hpp"
#include "io/results/history_file.hpp"
#include "io/results/summary.hpp"
#include "solver/text.hpp"

namespace lbm {
namespace {

std::string section_of(const char* heading, const std::string& content) {
  return content.empty() ? "" : element("h2", heading) + content;
}

std::string outcome_of(const Json& summary) {
  const std::string status = summary.at("status");
  const std::string reached = fmt::format("{:.6g} s of flow, in {} steps", summary.at("time").get<double>(),
                                          summary.at("steps").dump());
  if (status == "finished") return element("p class=\"aside\"", "Finished after " + reached + ".");
  return element(
      "p class=\"warning\"",
      status == "stopped"
          ? "<b>This run stopped early</b>, after " + reached + ". <code>--resume</code> takes it up."
          : "<b>This run diverged</b> after " + reached + ". Do not rely on its figures.<br>" +
                escaped(summary.value("error", "")));
}

std::string warnings_of(const Json& summary) {
  std::string html;
  for (const Json& warning : summary.at("warnings")) html += element("p class=\"warning\"", escaped(warning));
  return html.empty() ? element("p class=\"aside\"", "None.") : html;
}

std::string folded_file(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) return "";
  return element("details", element("summary", file.filename()) +
                                element("pre", escaped(read_input(file, 200, "Move it away."))));
}

std::string setup_of(const std::filesystem::path& folder, const Json& summary) {
  const auto number = [&](const char* key) { return summary.value(key, 0.0); };
  const auto text = [&](const char* key) { return escaped(summary.value(key, "")); };
  const Triple<int> cells = summary.at("cells");
  std::vector<std::vector<std::string>> rows{
      {"Domain", size_text(number("cell_size") * to_vec3(cells)) +
                     fmt::format(", with {:.4g} m³ of air", number("air_volume"))},
      {"Grid",
       fmt::format("{} x {} x {} cells of {:.6g} m", cells[0], cells[1], cells[2], number("cell_size"))},
      {"Time step", fmt::format("{:.4g} s", number("time_step"))},
      {"Run on", fmt::format("{}{}, {} layout, {} precision",
                             number("ranks") > 1 ? fmt::format("{} ranks, each with ", number("ranks")) : "",
                             text("device_name"), text("layout"), text("precision"))},
      {"Took", fmt::format("{} to set up, and {} at {:.0f} million cell updates a second",
                           duration_text(number("setup_seconds")), duration_text(number("loop_seconds")),
                           number("mlups"))},
      {"Program", fmt::format("lbm {} {}", text("lbm_version"), text("lbm_commit"))}};
  if (number("reynolds_number") > 0)
    rows.insert(rows.begin() + 2, {"Reynolds number", fmt::format("{:.3g}", number("reynolds_number"))});
  if (summary.contains("average_from"))
    rows.insert(rows.end() - 3, {"Means from", fmt::format("{:.6g} s", number("average_from"))});
  rows.insert(rows.begin(), std::vector<std::string>{});
  return html_table(rows) + case_table(folder / case_file) + folded_file(folder / case_file) +
         folded_file(folder / log_file);
}

}  // namespace

std::string report_html(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / summary_file;
  if (!std::filesystem::exists(file)) {
    throw InputError(
        fmt::format("{} has no {}. Name the results folder of a run that has ended, such as results/car.",
                    folder.string(), summary_file));
  }
  try {
    const Json summary = Json::parse(open_input(file));
    if (summary.at("format_version") > results_format_version)
      throw InputError(fmt::format("A newer lbm wrote {}. Use that one.", file.string()));
    return html_page(summary.value("name", "Results"),
                     outcome_of(summary) + section_of("Set-up", setup_of(folder, summary)) +
                         section_of("Warnings", warnings_of(summary)) +
                         section_of("Key figures", key_figures(summary)) +
                         section_of("Cuts", cut_figures(read_cuts(folder / cuts_file))) +
                         section_of("History", history_figures(folder / HistoryFile::name, summary)) +
                         section_of("Balances", balance_table(summary)));
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("cannot read {}: {}. Restore it, or run the case again.", file.string(), error.what()));
  }
}

}  // namespace lbm
