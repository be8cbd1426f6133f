#include "driver/commands/init_command.hpp"

#include <fmt/format.h>

#include "io/case/schema.hpp"
#include "io/case/suggestion.hpp"
#include "io/files/disk.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {

void init_case(const std::string& name, const std::filesystem::path& folder) {
  namespace fs = std::filesystem;
  Options names;
  for (const auto& [known, text] : case_templates()) names.emplace_back(known);
  if (!is_among(name, names))
    throw InputError(fmt::format("There is no template `{}`. {}", name, suggest(name, names)));
  const fs::path file = (folder / "case.yaml").lexically_normal();
  if (fs::exists(fs::symlink_status(file)))
    throw InputError(
        fmt::format("{} is there already. Move it, or name another folder, as in `lbm init {} my_{}`.",
                    file.string(), name, name));
  std::error_code error;
  fs::create_directories(folder, error);
  if (error)
    throw InputError(
        fmt::format("Cannot make the folder {}: {}. Name another.", folder.string(), error.message()));
  GrowingFile(file).append(std::string(case_templates().at(name)));
  // The template's first line points editors here.
  if (const fs::path schema = folder / "case.schema.json"; !fs::exists(fs::symlink_status(schema)))
    GrowingFile(schema).append(case_schema());
  const std::string typed =
      file.string().find(' ') == std::string::npos ? file.string() : '"' + file.string() + '"';
  fmt::print(
      "Wrote {0}. It runs as it is; its comments say what to change.\n"
      "  lbm check {1} --preview preview    shows what the grid makes of it, and what a run needs\n"
      "  lbm run {1}\n",
      file.string(), typed);
}

}  // namespace lbm
