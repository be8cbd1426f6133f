// cuts.cbor: the numbers behind the report's pictures, so that it can be made again without the snapshots.
#pragma once

#include <filesystem>

#include "io/pictures/chart.hpp"
#include "io/results/file_list.hpp"

namespace lbm {

struct PictureField {
  /// As the columns of a probe are named.
  std::string name;
  /// Row by row from the bottom; NaN where there is no air.
  std::vector<float> numbers;
};

struct CutPicture {
  /// Both give lengths in metres.
  std::string title;
  Axis x, y;
  int width, height;
  std::vector<PictureField> fields;
  /// To the right and upwards. Format 1 has none.
  std::vector<PictureField> velocity;
};

/// Of surfaces, from far away.
struct ViewPicture {
  std::string title;
  int width, height;
  /// How the map's axes appear.
  std::array<PicturePoint, 3> axes;
  /// For each pixel, its brightness up to 255; zero where it sees nothing.
  std::vector<std::uint8_t> shades;
  /// They are stored to 1/4000 of their range.
  std::vector<PictureField> fields;
};

struct Pictures {
  std::vector<CutPicture> cuts;
  std::vector<ViewPicture> views;
};

std::string encode_pictures(const Pictures& pictures);
/// None if there is no such file. Throws an InputError if it is damaged, or of a newer format.
Pictures read_pictures(const std::filesystem::path& file);

}  // namespace lbm
