// VTK's XML formats. The writers throw a ResourceError if the disk fails them.
#pragma once

#include <filesystem>

#include "solver/monitors/snapshot.hpp"

namespace lbm {

struct VtkImage {
  double time;
  Box points;
  Vec3 origin;
  double spacing;
  Frame frame;
  /// Of a snapshot.
  std::optional<double> ambient_pressure;
};

/// Of some of a snapshot's points.
inline VtkImage image_of_snapshot(const Snapshot& snapshot, const Box& points) {
  return {snapshot.time,    points,         snapshot.origin,
          snapshot.spacing, snapshot.frame, snapshot.units.ambient_pressure};
}

/// `value(i)` gives a double or a Vec3.
template <class Value>
PointArray float_array(const std::string& name, std::size_t count, const Value& value) {
  constexpr int components = std::is_same_v<std::decay_t<decltype(value(0))>, double> ? 1 : 3;
  PointArray array{name, components, sizeof(float),
                   host_memory(static_cast<Index>(count * components * sizeof(float)))};
  for (std::size_t i = 0; i < count; ++i) {
    const auto numbers = same_bits<std::array<double, components>>(value(i));
    std::copy(numbers.begin(), numbers.end(), static_cast<float*>(array.values.get()) + i * components);
  }
  return array;
}

PointArray byte_array(const std::string& name, std::size_t count,
                      const std::function<int(std::size_t)>& value);

void write_vti(const std::filesystem::path& file, const VtkImage& image,
               const std::vector<PointArray>& arrays, bool compress);

/// The image's points are moved up by `heights`, one for each.
void write_vts(const std::filesystem::path& file, const VtkImage& image, const std::vector<double>& heights,
               const std::vector<PointArray>& arrays);

/// The arrays have values for each triangle.
void write_vtp(const std::filesystem::path& file, double time, const std::vector<Triangle>& triangles,
               const std::vector<PointArray>& arrays);

/// The text of a .pvti file that joins the pieces of a snapshot that is not turned. `names` has one for each
/// rank, relative to that file.
std::string pvti_text(const Snapshot& snapshot, const std::vector<std::string>& names);

}  // namespace lbm
