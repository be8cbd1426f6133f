#include "solver/refinement/interface.hpp"

#include "kernels/refinement/offer_parcels.hpp"

namespace lbm {

Interface::Interface(const LevelParts& coarse, const LevelParts& fine, const InterfaceList& list,
                     const BoundaryList& walled, const Boundary& boundary)
    : coarse_(coarse),
      fine_(fine),
      ratio_(list.ratio),
      slots_(list.slots),
      values_(coarse.device, slots_.count() * number_bytes(coarse.fields.list().storage())),
      border_(coarse.device, list.border),
      port_strands_(coarse.device, list.port_strands),
      link_strands_(coarse.device, list.link_strands),
      reflections_(coarse.device, list.reflections),
      closed_ports_(coarse.device, list.closed_ports),
      rim_(coarse.device, list.rim),
      links_(coarse.device, list.links),
      targets_(coarse.device, list.targets),
      starts_(coarse.device, list.starts),
      samples_(coarse.device, list.samples),
      coarse_samples_(list.coarse_samples),
      walled_cells_(coarse.device, walled.cells),
      walls_(coarse.device, walled.walls.cells),
      walled_(boundary),
      needs_ghosts_(list.has_walls && boundary.mass_defects.count > 0) {
  walled_.cells = walled_cells_.data();
  walled_.cell_count = walled_cells_.count();
  if (boundary.walls != nullptr) walled_.walls = walls_.data();
  for (const SlotRoutes& routes : list.routes)
    transfers_.emplace_back(coarse.device, coarse.launchpad, routes, values_.data(),
                            number_bytes(coarse.fields.list().storage()));
}

BatchTask<RimCell> Interface::cell_task() const {
  return {coarse_.fields.flow(), coarse_.medium,       coarse_.clock, rim_.data(),
          rim_.count(),          link_strands_.data(), slots_,        values_.data()};
}

RimLinkTask Interface::link_task() const {
  return {coarse_.clock,   links_.data(),  links_.count(),
          targets_.data(), starts_.data(), 1.0F / static_cast<float>(ratio_[0] * ratio_[1] * ratio_[2]),
          slots_,          values_.data()};
}

void Interface::offer() const {
  const Launchpad& launchpad = coarse_.launchpad;
  launchpad.launch(SampleForSlopes{coarse_.fields.flow(), fine_.fields.flow(), coarse_.medium, fine_.medium,
                                   samples_.data(), coarse_samples_, samples_.count(), ratio_, slots_,
                                   values_.data()});
  transfers_[InterfaceList::of_samples].run();
  if (needs_ghosts_) coarse_.fields.fill_ghosts(flow_field);
  if (walled_.cell_count > 0)
    launchpad.launch(MeasureWallTerms{coarse_.fields.flow(), coarse_.medium, walled_, coarse_.clock, slots_,
                                      values_.data()});
  launchpad.launch(CollideRim{cell_task()});
  launchpad.launch(OfferParcels{link_task(), rim_.data()});
  transfers_[InterfaceList::of_offers].run();
}

void Interface::exchange(int half) const {
  fine_.launchpad.launch(ExchangeAtPorts{{fine_.fields.flow(), fine_.medium, fine_.clock, border_.data(),
                                          border_.count(), port_strands_.data(), slots_, values_.data()},
                                         fine_.fields.next_flow(),
                                         reflections_.data(),
                                         half});
}

void Interface::collect() const {
  coarse_.launchpad.launch(CollectParcels{link_task()});
  coarse_.launchpad.launch(CorrectRim{cell_task(), coarse_.fields.next_flow()});
}

void Interface::measure(PatchTotals<ExactSum>* totals) const {
  if (walled_.cell_count > 0)
    coarse_.launchpad.launch(MeasureInterface{link_task(), rim_.data(), coarse_.fields.flow().cells, walled_,
                                              coarse_.block.origin, totals});
  coarse_.launchpad.launch(MeasureClosedPorts{closed_ports_.data(), closed_ports_.count(), slots_,
                                              values_.data(), link_task().per_child, totals});
}

}  // namespace lbm
