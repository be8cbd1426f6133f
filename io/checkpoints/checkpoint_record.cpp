#include "io/checkpoints/checkpoint_record.hpp"

#include <nlohmann/json.hpp>

namespace lbm {

// These names are the stored format's.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, text, meaning, is_default)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing::Kept, time_step, ramp_steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Frame, pivot, cosine, sine)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Domain, min, cell_size, cells, acceleration)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckpointRecord::Cells, form, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckpointRecord, step, timing, domain, density, settings, values, cells)

std::string record_json(const CheckpointRecord& record) {
  nlohmann::json json = record;
  if (record.domain.frame.is_turned()) json["frame"] = record.domain.frame;
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
}

CheckpointRecord record_from_json(const std::string& text) {
  try {
    const auto json = nlohmann::json::parse(text);
    auto record = json.get<CheckpointRecord>();
    record.domain.frame = json.value("frame", Frame{});
    return record;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace lbm
