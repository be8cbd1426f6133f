#include "io/report/cuts_file.hpp"

#include <cstring>

#include <fmt/format.h>
#include <zlib.h>

#include "io/files/input_file.hpp"
#include "io/text/json.hpp"
#include "solver/base/vec3.hpp"

namespace lbm {
namespace {

constexpr int cuts_format_version = 2;
/// A view's values are stored as levels from 1 to this, and 0 stands for none.
constexpr int highest_level = 4095;
constexpr int most_view_pixels = 4096;

Json json_of_axis(const Axis& axis) {
  return {{"label", axis.label}, {"low", axis.low}, {"high", axis.high}};
}

Axis axis_of_json(const Json& axis) { return {axis.at("label"), axis.at("low"), axis.at("high")}; }

Json json_of_fields(const std::vector<PictureField>& fields) {
  Json stored = Json::object();
  for (const auto& [name, numbers] : fields) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(numbers.data());
    stored[name] = Json::binary(std::vector(bytes, bytes + sizeof(float) * numbers.size()));
  }
  return stored;
}

std::vector<PictureField> fields_of_json(const Json& stored, int width, int height) {
  std::vector<PictureField> fields;
  for (const auto& [name, field] : stored.items()) {
    const Json::binary_t& bytes = field.get_binary();
    if (width < 1 || height < 1 || bytes.size() != sizeof(float) * width * height)
      throw InputError("a field has the wrong size");
    std::vector<float> numbers(bytes.size() / sizeof(float));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    fields.push_back({name, std::move(numbers)});
  }
  return fields;
}

CutPicture cut_of_json(const Json& stored) {
  CutPicture cut{stored.at("title"), axis_of_json(stored.at("x")), axis_of_json(stored.at("y")),
                 stored.at("width"), stored.at("height")};
  cut.fields = fields_of_json(stored.at("fields"), cut.width, cut.height);
  if (stored.contains("velocity"))
    cut.velocity = fields_of_json(stored.at("velocity"), cut.width, cut.height);
  return cut;
}

template <class T>
Json deflated(const std::vector<T>& values) {
  uLongf size = compressBound(sizeof(T) * values.size());
  std::vector<std::uint8_t> bytes(size);
  if (compress2(bytes.data(), &size, reinterpret_cast<const Bytef*>(values.data()), sizeof(T) * values.size(),
                Z_BEST_SPEED) != Z_OK)
    throw std::bad_alloc();
  bytes.resize(size);
  return Json::binary(std::move(bytes));
}

template <class T>
std::vector<T> inflated(const Json& stored, std::size_t count) {
  const Json::binary_t& bytes = stored.get_binary();
  std::vector<T> values(count);
  uLongf size = sizeof(T) * count;
  if (uncompress(reinterpret_cast<Bytef*>(values.data()), &size, bytes.data(), bytes.size()) != Z_OK ||
      size != sizeof(T) * count)
    throw InputError("a view is damaged");
  return values;
}

Json json_of_view(const ViewPicture& view) {
  Json fields = Json::object();
  for (const auto& [name, numbers] : view.fields) {
    Range range;
    for (const float value : numbers) {
      if (std::isfinite(value)) range.take_in(value);
    }
    const double low = std::isfinite(range.lowest) ? range.lowest : 0;
    const double step = range.size() / (highest_level - 1);
    std::vector<std::uint16_t> levels;
    for (const float value : numbers)
      levels.push_back(!std::isfinite(value) ? 0 : step > 0 ? 1 + std::lround((value - low) / step) : 1);
    fields[name] = {{"low", low}, {"step", step}, {"levels", deflated(levels)}};
  }
  return {{"title", view.title},
          {"width", view.width},
          {"height", view.height},
          {"axes", view.axes},
          {"shades", deflated(view.shades)},
          {"fields", fields}};
}

ViewPicture view_of_json(const Json& stored) {
  ViewPicture view{stored.at("title"), stored.at("width"), stored.at("height"), stored.at("axes")};
  if (std::min(view.width, view.height) < 1 || std::max(view.width, view.height) > most_view_pixels)
    throw InputError("a view has the wrong size");
  view.shades = inflated<std::uint8_t>(stored.at("shades"), view.width * view.height);
  for (const auto& [name, field] : stored.at("fields").items()) {
    const double low = field.at("low");
    const double step = field.at("step");
    std::vector<float> numbers;
    for (const std::uint16_t level : inflated<std::uint16_t>(field.at("levels"), view.shades.size()))
      numbers.push_back(level == 0 ? NAN : static_cast<float>(low + (level - 1) * step));
    view.fields.push_back({name, std::move(numbers)});
  }
  return view;
}

template <class Picture>
void check_same_fields(const std::vector<Picture>& pictures) {
  for (const Picture& picture : pictures) {
    if (picture.fields.size() != pictures.front().fields.size()) throw InputError("a field is missing");
  }
}

}  // namespace

std::string encode_pictures(const Pictures& pictures) {
  Json cuts = Json::array();
  for (const CutPicture& cut : pictures.cuts) {
    cuts.push_back({{"title", cut.title},
                    {"x", json_of_axis(cut.x)},
                    {"y", json_of_axis(cut.y)},
                    {"width", cut.width},
                    {"height", cut.height},
                    {"fields", json_of_fields(cut.fields)},
                    {"velocity", json_of_fields(cut.velocity)}});
  }
  Json views = Json::array();
  for (const ViewPicture& view : pictures.views) views.push_back(json_of_view(view));
  std::string bytes;
  // A file of lbm's is known by its first bytes, which say that it has two keys.
  Json::to_cbor({{"format_version", cuts_format_version}, {"pictures", {{"cuts", cuts}, {"views", views}}}},
                bytes);
  return bytes;
}

Pictures read_pictures(const std::filesystem::path& file) {
  Pictures pictures;
  if (!std::filesystem::exists(file)) return pictures;
  std::ifstream stream = open_input(file);
  try {
    const Json stored = Json::from_cbor(stream);
    if (stored.at("format_version") > cuts_format_version) throw InputError("a newer lbm wrote it");
    const Json& lists = stored.at("format_version") == 1 ? stored : stored.at("pictures");
    for (const Json& cut : lists.at("cuts")) pictures.cuts.push_back(cut_of_json(cut));
    for (const Json& view : lists.value("views", Json::array())) pictures.views.push_back(view_of_json(view));
    check_same_fields(pictures.cuts);
    check_same_fields(pictures.views);
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot read {}: {}. Move it away for a report with no cuts.", file.string(),
                                 error.what()));
  }
  return pictures;
}

}  // namespace lbm
