#include "io/results/table.hpp"

#include <fmt/format.h>

namespace lbm {

std::string csv_header(const Row& row) {
  std::vector<std::string> names;
  for (const Column& column : row) names.push_back(column.name);
  return fmt::format("{}\n", fmt::join(names, ","));
}

std::string csv_line(const Row& row) {
  std::vector<std::string> fields;
  // Adding zero turns -0 into 0.
  for (const Column& column : row)
    fields.push_back(column.value ? fmt::format("{:.13g}", *column.value + 0.0) : "");
  return fmt::format("{}\n", fmt::join(fields, ","));
}

}  // namespace lbm
