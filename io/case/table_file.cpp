#include <fmt/format.h>

#include "io/case/sections.hpp"
#include "io/files/input_file.hpp"
#include "io/text/checksum.hpp"

namespace lbm {

void read_table(const Entry& entry, const Options& columns,
                const std::function<void(const TextTable&)>& take) {
  const std::filesystem::path file = entry.file();
  std::string text;
  try {
    text = read_input(file, 200, "Take fewer rows.");
  } catch (const InputError& error) {
    entry.fail(error.what());
  }
  entry.means(fmt::format("{:016x}", checksum_of_text(text)));
  try {
    take(parse_table(text, columns));
  } catch (const InputError& error) {
    entry.fail(fmt::format("cannot read {}: {}", file.string(), error.what()));
  }
}

}  // namespace lbm
