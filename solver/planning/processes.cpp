#include "solver/planning/processes.hpp"

#include "solver/scalars/transport.hpp"
#include "solver/statistics/flow_means.hpp"
#include "solver/zones/rotor_drive.hpp"
#include "solver/zones/zone_forces.hpp"

namespace lbm {

FieldList fields_of(const Setup& setup, int level, Storage storage) {
  FieldList fields(storage);
  if (setup.medium_varies())
    fields.add({medium_field, Medium::numbers_per_cell * number_bytes(storage) / int{sizeof(float)}});
  if (!setup.scalars.empty()) Transport::add_fields(setup, level, fields);
  if (setup.time.average_from) FlowMeans::add_fields(fields);
  return fields;
}

Processes make_processes(const Setup& setup, const LevelLists& lists, const LevelParts& level,
                         const Boundary& boundary, const Processes& coarser) {
  Processes processes;
  if (!setup.scalars.empty())
    processes.push_back(
        std::make_unique<Transport>(level, boundary, lists.transport, find_process<Transport>(coarser)));
  auto drive =
      lists.zones.rotors.models.empty() ? nullptr : std::make_unique<RotorDrive>(level, lists.zones.rotors);
  // After the temperature, as the zones add their forces to its buoyancy.
  if (!lists.zones.models.empty())
    processes.push_back(std::make_unique<ZoneForces>(level, lists.zones, drive ? drive->rotors() : Rotors{}));
  if (drive) processes.push_back(std::move(drive));
  if (lists.frame) processes.push_back(std::make_unique<FrameMotion>(level, *lists.frame));
  if (lists.frame && !setup.scalars.empty())
    find_process<Transport>(processes)->turn_with(
        &find_process<FrameMotion>(processes)->on_device()->pose.turn);
  if (setup.time.average_from) processes.push_back(std::make_unique<FlowMeans>(level, setup.domain.frame));
  return processes;
}

}  // namespace lbm
