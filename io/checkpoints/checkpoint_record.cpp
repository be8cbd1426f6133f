#include "io/checkpoints/checkpoint_record.hpp"

#include <nlohmann/json.hpp>

namespace lbm {

// These names are the stored format's.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Setting, text, meaning, is_default)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timing::Kept, time_step, ramp_steps)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Domain, min, cell_size, cells, acceleration)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckpointRecord::Cells, form, checksum)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CheckpointRecord, step, timing, domain, density, settings, values, cells)

std::string record_json(const CheckpointRecord& record) {
  return nlohmann::json(record).dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
}

CheckpointRecord record_from_json(const std::string& text) {
  try {
    return nlohmann::json::parse(text).get<CheckpointRecord>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace lbm
