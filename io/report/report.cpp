#include "io/report/report.hpp"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/files/input_file.hpp"
#include "io/report/figures.hpp"
#include "io/results/history_file.hpp"
#include "io/results/spectra.hpp"
#include "io/results/summary.hpp"
#include "io/text/checksum.hpp"
#include "solver/base/text.hpp"

namespace lbm {
namespace {

constexpr std::string_view sealed_mark = "<!-- This page carries its checksum -->\n";
constexpr std::string_view checksum_start = "<!-- Checksum ";

std::string checksum_comment(const std::string& page) {
  return fmt::format("{}{:016x} -->", checksum_start, checksum_of_text(page));
}

/// The checksum stands with the log, which is all that differs between two pages of one run.
std::string with_checksum(std::string page) {
  const std::size_t end_of_log = page.rfind("</pre>");
  return page.insert(end_of_log == std::string::npos ? page.rfind("</body>") : end_of_log,
                     checksum_comment(page));
}

/// Keeps the first columns of each table in it, and none of a balance's parts: the parser searches all keys
/// of an object for each new one.
Json read_bounded(const std::filesystem::path& file) {
  std::size_t count = 0;
  return Json::parse(open_input(file), [&](int depth, Json::parse_event_t event, const Json& /*parsed*/) {
    if (event != Json::parse_event_t::key) return true;
    if (depth == 1) count = 0;
    return depth == 1 || (depth == 2 && ++count <= most_reported_columns) || depth == 3;
  });
}

std::string section_of(const char* heading, const std::string& content) {
  return content.empty() ? "" : element("h2", heading) + content;
}

std::string outcome_of(const Json& summary, const PrivateNames& private_names) {
  const std::string status = summary.at("status");
  const std::string reached = fmt::format("{:.6g} s of flow, in {} steps", summary.at("time").get<double>(),
                                          summary.at("steps").dump());
  if (status == "finished") return element("p class=\"aside\"", "Finished after " + reached + ".");
  return element(
      "p class=\"warning\"",
      status == "stopped"
          ? "<b>This run stopped early</b>, after " + reached + ". <code>--resume</code> takes it up."
          : "<b>This run diverged</b> after " + reached + ". Do not rely on its figures.<br>" +
                escaped(private_names.removed_from(summary.value("error", ""))));
}

std::string warnings_of(const Json& summary, const PrivateNames& private_names) {
  const Json& warnings = summary.at("warnings");
  std::string html;
  for (std::size_t i = 0; i < std::min(warnings.size(), most_reported_lines); ++i)
    html += element("p class=\"warning\"", escaped(private_names.removed_from(warnings.at(i))));
  if (warnings.size() > most_reported_lines)
    html += element("p class=\"aside\"",
                    fmt::format("{} more are in summary.json.", warnings.size() - most_reported_lines));
  return html.empty() ? element("p class=\"aside\"", "None.") : html;
}

std::string text_if_any(const std::filesystem::path& file) {
  return std::filesystem::exists(file) ? read_input(file, 200, "Move it away.") : "";
}

/// A long text loses its middle, and a long line its end.
std::string folded_text(const char* name, const std::string& text) {
  if (text.empty()) return "";
  constexpr std::size_t longest_line = 2000;
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) {
    const std::size_t end = line.size() > longest_line ? line.find(' ', longest_line) : std::string::npos;
    lines.push_back(end == std::string::npos ? line : line.substr(0, end) + " […]");
  }
  if (lines.size() > most_reported_lines) {
    constexpr std::ptrdiff_t half = most_reported_lines / 2;
    const std::string gap = fmt::format("[{} lines are left out]", lines.size() - most_reported_lines);
    lines.insert(lines.erase(lines.begin() + half, lines.end() - half), gap);
  }
  return element("details", element("summary", name) +
                                element("pre", escaped(fmt::format("{}\n", fmt::join(lines, "\n")))));
}

std::string levels_text(const Json& summary) {
  const Json levels = summary.value("levels", Json::array());
  if (levels.size() < 2) return "";
  Index cells = 0;
  for (const Json& level : levels) cells += level.at("cells").get<Index>();
  return fmt::format(", refined to {:.6g} m: {} cells of air on {} levels",
                     levels.back().at("cell_size").get<double>(), cells, levels.size());
}

std::string setup_table(const Json& summary) {
  const auto number = [&](const char* key) { return summary.value(key, 0.0); };
  const auto text = [&](const char* key) { return escaped(summary.value(key, "")); };
  const Triple<int> cells = summary.at("cells");
  std::vector<std::vector<std::string>> rows{
      {"Domain", size_text(number("cell_size") * to_vec3(cells)) +
                     fmt::format(", with {:.4g} m³ of air", number("air_volume"))},
      {"Grid",
       fmt::format("{} x {} x {} cells of {:.6g} m", cells[0], cells[1], cells[2], number("cell_size")) +
           levels_text(summary)},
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
  return html_table(rows);
}

std::string body_of(const std::filesystem::path& folder, const Json& summary) {
  Mistakes mistakes;
  Node saved_case;
  // Its user may have edited it since, or removed it.
  mistakes.attempt([&] { saved_case = load_document(folder / case_file, mistakes); });
  const std::string log = text_if_any(folder / log_file);
  const PrivateNames private_names(saved_case, log);
  const std::string setup =
      setup_table(summary) + case_table(saved_case, private_names) +
      folded_text(case_file, private_names.removed_from(text_if_any(folder / case_file))) +
      folded_text(log_file, private_names.removed_from(log));
  return std::string(sealed_mark) + outcome_of(summary, private_names) + section_of("Set-up", setup) +
         section_of("Warnings", warnings_of(summary, private_names)) +
         section_of("Key figures", key_figures(summary)) +
         section_of("Cuts", cut_figures(read_cuts(folder / cuts_file))) +
         section_of("History", history_figures(folder / HistoryFile::name, summary)) +
         section_of("Spectra", spectrum_figures(folder / spectra_file, summary)) +
         section_of("Balances", balance_table(summary));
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
    const Json summary = read_bounded(file);
    if (summary.at("format_version") > results_format_version)
      throw InputError(fmt::format("A newer lbm wrote {}. Use that one.", file.string()));
    return with_checksum(html_page(summary.value("name", "Results"), body_of(folder, summary)));
  } catch (const Json::exception& error) {
    throw InputError(
        fmt::format("cannot read {}: {}. Restore it, or run the case again.", file.string(), error.what()));
  }
}

bool is_edited_page(std::string page) {
  const std::size_t start = page.find(checksum_start);
  if (start == std::string::npos)
    return page.find(sealed_mark) != std::string::npos || !page.ends_with("</html>\n");
  const std::string stored = page.substr(start, checksum_comment("").size());
  return stored != checksum_comment(page.erase(start, stored.size()));
}

}  // namespace lbm
