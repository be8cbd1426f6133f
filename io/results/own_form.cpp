#include "io/results/own_form.hpp"

#include <algorithm>
#include <array>

#include "io/files/input_file.hpp"
#include "io/pictures/html.hpp"
#include "io/results/history_file.hpp"

namespace lbm {
namespace {

struct FileForm {
  std::string_view extension, start, end;
  bool is_text = false;
};

constexpr std::string_view vtk_end = "</VTKFile>\n";
constexpr std::array<FileForm, 16> file_forms{{{".html", page_start, "</html>\n", true},
                                               {".json", "{\n  \"format_version\"", "\n}\n", true},
                                               {".csv", "x,y,z,", "\n", true},
                                               {".txt", "lbm ", "", true},
                                               {".series", "{\"file-series-version\"", "]}\n", true},
                                               {".pvd", "<?xml", vtk_end, true},
                                               {".pvti", "<?xml", vtk_end},
                                               {".pvtu", "<?xml", vtk_end},
                                               {".vti", "<", vtk_end},
                                               {".vtu", "<", vtk_end},
                                               {".vts", "<", vtk_end},
                                               {".vtp", "<", vtk_end},
                                               {".hdf", "\x89HDF"},
                                               {".h5", "\x89HDF"},
                                               {".png", "\x89PNG"},
                                               {".cbor", "\xa2nformat_version"}}};

FileForm form_of_file(const std::filesystem::path& file) {
  for (const FileForm& form : file_forms) {
    if (file.extension() == form.extension) return form;
  }
  return {};
}

/// A kill may tear the last line, and a loss of power leave zeros.
bool has_history_form(std::ifstream stream) {
  constexpr std::string_view start = "time,step,";
  std::string line;
  std::getline(stream, line);
  if (!line.starts_with(start) && !start.starts_with(line.c_str())) return false;
  const auto commas = std::count(line.begin(), line.end(), ',');
  while (std::getline(stream, line) && line.find('\0') == std::string::npos) {
    if (line.find_first_not_of("0123456789.,+-einfa") != std::string::npos) return false;
    if (!stream.eof() && std::count(line.begin(), line.end(), ',') != commas) return false;
  }
  return true;
}

}  // namespace

bool has_own_form(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path file = folder / name;
  std::ifstream stream = open_input(file);
  if (name == HistoryFile::name) return has_history_form(std::move(stream));
  if (std::filesystem::is_empty(file)) return true;
  const FileForm form = form_of_file(file);
  std::string start(form.start.size(), '\0');
  std::string end(form.end.size(), '\0');
  stream.read(start.data(), std::ssize(start));
  stream.seekg(-std::ssize(end), std::ios::end).read(end.data(), std::ssize(end));
  return start == form.start && end == form.end;
}

bool is_text_result(const std::filesystem::path& file) { return form_of_file(file).is_text; }

}  // namespace lbm
