#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case/sections.hpp"
#include "io/checksum.hpp"
#include "io/input_file.hpp"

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
    take(parse_table(std::move(text), columns));
  } catch (const InputError& error) {
    entry.fail(fmt::format("cannot read {}: {}. Give a CSV file with the columns {} and {}.", file.string(),
                           error.what(), fmt::join(columns.begin(), columns.end() - 1, ", "),
                           columns.back()));
  }
}

}  // namespace lbm
