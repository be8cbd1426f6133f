#include "io/pictures/image.hpp"

#include <cmath>
#include <stdexcept>

#include <fmt/format.h>
#include <png.h>

namespace lbm {

Colour blend(const Colour& from, const Colour& to, double share) {
  Colour colour;
  for (int i = 0; i < 3; ++i)
    colour[i] = static_cast<std::uint8_t>(std::lround(std::lerp(from[i], to[i], share)));
  return colour;
}

std::string css_of(const Colour& colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

std::string Image::png() const {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width_),
                  .height = static_cast<png_uint_32>(height_),
                  .format = PNG_FORMAT_RGB};
  png_alloc_size_t size = 2 * sizeof(Colour) * pixels_.size() + 1024;
  std::string bytes(size, '\0');
  // A negative stride puts the first row at the bottom.
  if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels_.data(), -3 * width_, nullptr) == 0)
    throw std::runtime_error(image.message);
  bytes.resize(size);
  return bytes;
}

}  // namespace lbm
