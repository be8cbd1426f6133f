#include "driver/report_command.hpp"

#include <fmt/core.h>

#include "io/input_file.hpp"
#include "io/pictures/html.hpp"
#include "io/report/report.hpp"
#include "io/results/results_folder.hpp"

namespace lbm {

void write_report(const std::filesystem::path& folder, const std::filesystem::path& output) {
  const std::string page = report_html(folder);
  const std::filesystem::path file = output.empty() ? folder / report_file : output;
  if (const auto parent = std::filesystem::absolute(file).parent_path();
      !std::filesystem::is_directory(parent))
    throw InputError(fmt::format("There is no folder {}. Make it, or name another file.", parent.string()));
  if (std::filesystem::exists(file)) {
    std::string start(page_start.size(), '\0');
    open_input(file).read(start.data(), std::ssize(start));
    if (start != page_start)
      throw InputError(fmt::format(
          "{} is in the way, and lbm did not write it. Move it, or name another file with --output.",
          file.string()));
    std::filesystem::remove(file);
  }
  // A later run must find the page among its folder's own files.
  output.empty() ? ResultsFolder(folder, {report_file}, {}).publish(report_file, page)
                 : GrowingFile(file).append(page);
  fmt::print("Open in a browser: {}\n", file.string());
}

}  // namespace lbm
