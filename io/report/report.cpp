#include "io/report/report.hpp"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/files/input_file.hpp"
#include "io/report/answers.hpp"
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

std::string outcome_of(const SavedRun& run, const PrivateNames& private_names) {
  const Json& summary = run.summary;
  const std::string status = summary.at("status");
  const std::string reached =
      fmt::format("{} of flow, in {} steps", run.units.instead_of("s").text(summary.at("time"), 4),
                  summary.at("steps").dump());
  if (status == "finished") return element("p class=\"aside\"", "Finished after " + reached + ".");
  return element(
      "p class=\"warning\"",
      status == "stopped"
          ? "<b>This run stopped early</b>, after " + reached + ". <code>--resume</code> takes it up."
          : "<b>This run diverged</b> after " + reached + ". Do not rely on its figures.<br>" +
                escaped(private_names.removed_from(summary.value("error", ""))));
}

/// Whether a text has a name in it, and not merely within a longer one.
bool mentions(const std::string& text, const std::string& name) {
  const auto is_in_name = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(name); at != std::string::npos; at = text.find(name, at + 1)) {
    if (!is_in_name(at - 1) && !is_in_name(at + name.size())) return true;
  }
  return false;
}

/// Those that name an answer, its owner or the means come first, and all but the first few are folded.
std::string warnings_of(const Json& summary, const std::vector<std::string>& answers,
                        const PrivateNames& private_names) {
  constexpr std::size_t most_unfolded = 5;
  std::vector<std::string> subjects{"mean", "means"};
  for (const std::string& column : answers) subjects.push_back(column.substr(0, column.find('.')));
  std::vector<std::string> warnings = summary.at("warnings");
  std::stable_partition(warnings.begin(), warnings.end(), [&](const std::string& warning) {
    return std::ranges::any_of(subjects, [&](const std::string& name) { return mentions(warning, name); });
  });
  std::string html;
  std::string others;
  for (std::size_t i = 0; i < std::min(warnings.size(), most_reported_lines); ++i) {
    (i < most_unfolded ? html : others) +=
        element("p class=\"warning\"", escaped(private_names.removed_from(warnings[i])));
  }
  if (warnings.size() > most_reported_lines)
    others += element("p class=\"aside\"",
                      fmt::format("{} more are in summary.json.", warnings.size() - most_reported_lines));
  if (!others.empty()) {
    html += element("p class=\"aside\"",
                    fmt::format("These are {} of {} warnings.", most_unfolded, warnings.size())) +
            folded("The other warnings", others);
  }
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
  return folded(name, element("pre", escaped(fmt::format("{}\n", fmt::join(lines, "\n")))));
}

std::string levels_text(const Json& summary, const ShownUnit& metre) {
  const Json levels = summary.value("levels", Json::array());
  if (levels.size() < 2) return "";
  Index cells = 0;
  for (const Json& level : levels) cells += level.at("cells").get<Index>();
  return fmt::format(", refined to {}: {} cells of air on {} levels",
                     metre.text(levels.back().at("cell_size")), cells, levels.size());
}

std::string setup_table(const SavedRun& run) {
  const Json& summary = run.summary;
  const ShownUnit metre = run.units.instead_of("m");
  const auto number = [&](const char* key) { return summary.value(key, 0.0); };
  const auto text = [&](const char* key) { return escaped(summary.value(key, "")); };
  const Triple<int> cells = summary.at("cells");
  const Vec3 size = number("cell_size") * to_vec3(cells);
  std::vector<std::vector<std::string>> rows{
      {"Domain", fmt::format("{:.6g} x {:.6g} x {}, with {:.4g} m³ of air", metre.value(size[0]),
                             metre.value(size[1]), metre.text(size[2]), number("air_volume"))},
      {"Grid", fmt::format("{} x {} x {} cells of {}", cells[0], cells[1], cells[2],
                           metre.text(number("cell_size"))) +
                   levels_text(summary, metre)},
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
    rows.insert(rows.end() - 3, {"Means from", run.units.instead_of("s").text(number("average_from"))});
  rows.insert(rows.begin(), std::vector<std::string>{});
  return html_table(rows);
}

std::string body_of(const std::filesystem::path& folder, const SavedRun& run) {
  const std::string log = text_if_any(folder / log_file);
  const PrivateNames private_names(run.saved_case, log);
  const std::vector<std::string> answers = answer_columns(run.summary, run.saved_case);
  const Pictures pictures = read_pictures(folder / cuts_file);
  const std::string details =
      folded("Key figures", key_figures(run)) + folded("Balances", balance_table(run)) +
      folded("Spectra", spectrum_figures(folder / spectra_file, run)) +
      folded("Parts, boundaries and zones", case_table(run.saved_case, private_names)) +
      folded_text(case_file, private_names.removed_from(text_if_any(folder / case_file))) +
      folded_text(log_file, private_names.removed_from(log));
  return std::string(sealed_mark) + outcome_of(run, private_names) +
         section_of("Results", answer_figures(run, answers)) +
         section_of("Warnings", warnings_of(run.summary, answers, private_names)) +
         section_of("Surfaces", view_figures(pictures.views, run.units)) +
         section_of("Forces on named solids", solid_tables(run, private_names)) +
         section_of("Cuts", cut_figures(pictures.cuts, run.units)) +
         section_of("History", history_figures(folder / HistoryFile::name, run, answers)) +
         section_of("Set-up and details", setup_table(run) + details);
}

}  // namespace

std::string report_html(const std::filesystem::path& folder) {
  const SavedRun run = read_saved_run(folder);
  try {
    return with_checksum(page(run.summary.value("name", "Results"), body_of(folder, run)));
  } catch (const Json::exception& error) {
    refuse_summary(folder, error);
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
