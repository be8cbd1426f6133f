#include "io/report/cuts_file.hpp"

#include <cstring>

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/text/json.hpp"

namespace lbm {
namespace {

constexpr int cuts_format_version = 1;

Json json_of_axis(const Axis& axis) {
  return {{"label", axis.label}, {"low", axis.low}, {"high", axis.high}};
}

Axis axis_of_json(const Json& axis) { return {axis.at("label"), axis.at("low"), axis.at("high")}; }

CutPicture cut_of_json(const Json& stored) {
  CutPicture cut{stored.at("title"), axis_of_json(stored.at("x")), axis_of_json(stored.at("y")),
                 stored.at("width"), stored.at("height")};
  for (const auto& [name, field] : stored.at("fields").items()) {
    const Json::binary_t& bytes = field.get_binary();
    if (cut.width < 1 || cut.height < 1 || bytes.size() != sizeof(float) * cut.width * cut.height)
      throw InputError("a field has the wrong size");
    std::vector<float> numbers(bytes.size() / sizeof(float));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    cut.fields.push_back({name, std::move(numbers)});
  }
  return cut;
}

}  // namespace

std::string encode_cuts(const std::vector<CutPicture>& cuts) {
  Json all = Json::array();
  for (const CutPicture& cut : cuts) {
    Json fields = Json::object();
    for (const auto& [name, numbers] : cut.fields) {
      const auto* bytes = reinterpret_cast<const std::uint8_t*>(numbers.data());
      fields[name] = Json::binary(std::vector(bytes, bytes + sizeof(float) * numbers.size()));
    }
    all.push_back({{"title", cut.title},
                   {"x", json_of_axis(cut.x)},
                   {"y", json_of_axis(cut.y)},
                   {"width", cut.width},
                   {"height", cut.height},
                   {"fields", fields}});
  }
  std::string bytes;
  Json::to_cbor({{"format_version", cuts_format_version}, {"cuts", all}}, bytes);
  return bytes;
}

std::vector<CutPicture> read_cuts(const std::filesystem::path& file) {
  std::vector<CutPicture> cuts;
  if (!std::filesystem::exists(file)) return cuts;
  std::ifstream stream = open_input(file);
  try {
    const Json stored = Json::from_cbor(stream);
    if (stored.at("format_version") > cuts_format_version) throw InputError("a newer lbm wrote it");
    for (const Json& cut : stored.at("cuts")) cuts.push_back(cut_of_json(cut));
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot read {}: {}. Move it away for a report with no cuts.", file.string(),
                                 error.what()));
  }
  return cuts;
}

}  // namespace lbm
