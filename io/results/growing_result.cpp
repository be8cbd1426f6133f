#include "io/results/growing_result.hpp"

#include <utility>

#include "kernels/base/errors.hpp"

namespace lbm {

GrowingResult::GrowingResult(const std::filesystem::path& file, Inform inform)
    : inform_(std::move(inform)), seal_(Seal::of_growing(file)), file_(file) {
  inform_(seal_);
}

void GrowingResult::append(const std::string& text) {
  if (std::exchange(is_sealed_, false)) inform_(std::nullopt);
  file_.append(text);
  seal_.extend(text);
}

void GrowingResult::append_sealed(const std::string& text) {
  if (!is_sealed_) return file_.append(text);
  Seal next = seal_;
  next.extend(text);
  inform_(next);
  try {
    file_.append(text);
  } catch (const ResourceError&) {
    // A part of the text may have been written.
    is_sealed_ = false;
    inform_(seal_);
    inform_(std::nullopt);
    throw;
  }
  seal_ = next;
}

void GrowingResult::sync() {
  file_.sync();
  if (!std::exchange(is_sealed_, true)) inform_(seal_);
}

}  // namespace lbm
