#include "driver/commands/report_command.hpp"

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/pictures/html.hpp"
#include "io/report/report.hpp"
#include "io/results/results_folder.hpp"

namespace lbm {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_page(const fs::path& file, const char* reason) {
  throw InputError(fmt::format("{} {}. Move it, or name another file with --output.", file.string(), reason));
}

void check_is_own_page(const fs::path& file) {
  if (!fs::exists(file)) return;
  std::ifstream stream = open_input(file);
  std::string page(page_start.size(), '\0');
  stream.read(page.data(), std::ssize(page));
  if (page != page_start) refuse_page(file, "is in the way, and lbm did not write it");
  if (is_edited_page(page.append(std::istreambuf_iterator(stream), {}))) refuse_page(file, "has been edited");
}

/// A later run must find the page among its folder's own files.
void publish_page(const fs::path& path, const std::string& page) {
  ResultsFolder folder(path, {}, {});
  if (folder.is_edited(report_file)) refuse_page(path / report_file, "has been edited");
  // The folder may have been copied without its list.
  if (!folder.has(report_file)) fs::remove(path / report_file);
  folder.publish(report_file, page);
}

}  // namespace

void write_report(const fs::path& folder, const fs::path& output) {
  const std::string page = report_html(folder);
  const fs::path file = output.empty() ? folder / report_file : output;
  const fs::path parent = fs::absolute(file).parent_path();
  if (!fs::is_directory(parent))
    throw InputError(fmt::format("There is no folder {}. Make it, or name another file.", parent.string()));
  check_is_own_page(file);
  if (file.filename() == report_file && fs::equivalent(parent, folder)) {
    publish_page(folder, page);
  } else {
    fs::remove(file);
    GrowingFile(file).append(page);
  }
  fmt::print("Open in a browser: {}\n", file.string());
}

}  // namespace lbm
