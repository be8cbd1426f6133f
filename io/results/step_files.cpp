#include "io/results/step_files.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

namespace lbm {

constexpr int step_digits = 9;

std::string step_file_name(const std::string& prefix, Index step, const std::string& ending) {
  return fmt::format("{}{:0{}}{}", prefix, step, step_digits, ending);
}

std::vector<StepFile> step_files(const std::vector<std::string>& names, const std::string& prefix) {
  std::vector<StepFile> files;
  for (const std::string& name : names) {
    if (!name.starts_with(prefix)) continue;
    Index step = 0;
    const auto [rest, error] = std::from_chars(name.data() + prefix.size(), name.data() + name.size(), step);
    // A plane or a part may be named step_3.
    if (error == std::errc() && rest - name.data() - std::ssize(prefix) >= step_digits)
      files.push_back({name, step, rest});
  }
  std::sort(files.begin(), files.end(), [](const StepFile& a, const StepFile& b) {
    return std::tie(a.step, a.name) < std::tie(b.step, b.name);
  });
  return files;
}

std::vector<StepFile> find_step_files(const std::filesystem::path& folder, const std::string& prefix,
                                      const std::vector<std::string>& endings) {
  const std::filesystem::path inner = std::filesystem::path(prefix).parent_path();
  std::vector<std::string> names;
  if (is_directory(folder / inner)) {
    for (const auto& entry : std::filesystem::directory_iterator(folder / inner)) {
      names.push_back(inner / entry.path().filename());
    }
  }
  std::vector<StepFile> files = step_files(names, prefix);
  std::erase_if(files, [&](const StepFile& file) {
    return std::count(endings.begin(), endings.end(), file.ending) == 0;
  });
  return files;
}

}  // namespace lbm
