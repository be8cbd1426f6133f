// cuts.cbor: the numbers behind the report's pictures, so that it can be made again without the snapshots.
#pragma once

#include <filesystem>

#include "io/pictures/chart.hpp"
#include "io/results/file_list.hpp"

namespace lbm {

struct CutPicture {
  std::string title;
  Axis x, y;
  int width, height;
  struct Values {
    /// As the columns of a probe are named.
    std::string name;
    /// Row by row from the bottom; NaN where there is no air.
    std::vector<float> numbers;
  };
  std::vector<Values> fields;
};

std::string encode_cuts(const std::vector<CutPicture>& cuts);
/// None if there is no such file. Throws an InputError if it is damaged, or of a newer format.
std::vector<CutPicture> read_cuts(const std::filesystem::path& file);

}  // namespace lbm
