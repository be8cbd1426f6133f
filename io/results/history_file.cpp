#include "io/results/history_file.hpp"

#include <algorithm>
#include <fstream>
#include <map>

namespace lbm {
namespace {

/// The step is the second field. A line that has none comes last.
double step_of(const std::string& line) {
  const std::size_t comma = line.find(',');
  return comma == std::string::npos ? std::numeric_limits<double>::infinity()
                                    : std::strtod(&line[comma + 1], nullptr);
}

}  // namespace

void HistoryFile::rewind(ResultsFolder& folder, Index step) {
  if (!folder.has(name)) return;
  std::ifstream earlier(folder.path() / name, std::ios::binary);
  std::size_t kept = 0;
  // A last line with no break is torn.
  for (std::string line; std::getline(earlier, line) && !earlier.eof(); kept += line.size() + 1) {
    if (kept > 0 && step_of(line) >= static_cast<double>(step)) break;
  }
  folder.shorten(name, kept);
}

HistoryFile::HistoryFile(ResultsFolder& folder) : folder_(folder), file_(folder.grow(name)) {
  std::string line;
  if (folder.has(name)) std::getline(std::ifstream(folder.path() / name, std::ios::binary), line);
  columns_ = columns_of_header(line);
}

void HistoryFile::add(const Row& row) {
  if (places_.empty()) take_in_columns(row);
  for (std::size_t i = 0; i < row.size(); ++i) columns_[places_[i]].value = row[i].value;
  file_.append(csv_line(columns_));
}

void HistoryFile::take_in_columns(const Row& row) {
  const std::size_t earlier_count = columns_.size();
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < earlier_count; ++i) places[columns_[i].name] = i;
  for (const Column& column : row) {
    const auto [place, is_new] = places.emplace(column.name, columns_.size());
    if (is_new) columns_.push_back(column);
    places_.push_back(place->second);
  }
  if (earlier_count == 0) {
    file_.append(csv_header(columns_));
    return file_.sync();
  }
  if (columns_.size() == earlier_count) return;

  std::ifstream earlier(folder_.path() / name, std::ios::binary);
  std::string line;
  std::getline(earlier, line);
  std::string text = csv_header(columns_);
  while (std::getline(earlier, line)) text.append(line).append(columns_.size() - earlier_count, ',') += '\n';
  folder_.publish(name, text);
  file_ = folder_.grow(name);
}

}  // namespace lbm
