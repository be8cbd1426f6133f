#include "io/checkpoints/checkpoint_record.hpp"

#include <nlohmann/json.hpp>

#include "io/checkpoints/format_1.hpp"
#include "solver/scalars/transport.hpp"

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
  if (record.covered_checksum) {
    json["covered_checksum"] = *record.covered_checksum;
    json["periodic"] = record.domain.periodic;
  }
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
}

CheckpointRecord record_from_json(const std::string& text, int format_version) {
  try {
    auto json = nlohmann::json::parse(text);
    if (format_version == 1) json["values"] = named_values(json.at("values").get<UnnamedValues>());
    auto record = json.get<CheckpointRecord>();
    record.domain.frame = json.value("frame", Frame{});
    record.domain.periodic = json.value("periodic", Triple<bool>{});
    if (json.contains("covered_checksum"))
      record.covered_checksum = json["covered_checksum"].get<std::uint64_t>();
    record.timing.transport_steps = transport_steps(record.values);
    record.timing.ambient_pressure = ambient_pressure(record.values);
    record.timing.is_reference_beyond_outlets = record.values.contains(reference_beyond_outlets_key);
    return record;
  } catch (const std::exception& error) {
    throw InputError(error.what());
  }
}

}  // namespace lbm
