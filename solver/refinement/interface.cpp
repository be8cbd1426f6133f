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
      reflections_(coarse.device, list.reflections),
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

RimTask Interface::rim_task() const {
  return {{coarse_.fields.flow(), coarse_.medium, coarse_.clock, rim_.data(), rim_.count(), slots_,
           values_.data()},
          links_.data(),
          targets_.data(),
          1.0F / static_cast<float>(ratio_[0] * ratio_[1] * ratio_[2])};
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
  launchpad.launch(OfferParcels{rim_task(), starts_.data()});
  transfers_[InterfaceList::of_offers].run();
}

void Interface::exchange(int half) const {
  fine_.launchpad.launch(ExchangeAtPorts{{fine_.fields.flow(), fine_.medium, fine_.clock, border_.data(),
                                          border_.count(), slots_, values_.data()},
                                         fine_.fields.next_flow(),
                                         reflections_.data(),
                                         half});
}

void Interface::collect() const {
  coarse_.launchpad.launch(CollectParcels{rim_task(), coarse_.fields.next_flow()});
}

void Interface::measure(PatchTotals<ExactSum>* totals) const {
  if (walled_.cell_count > 0)
    coarse_.launchpad.launch(
        MeasureInterface{rim_task(), starts_.data(), walled_, coarse_.block.origin, totals});
}

}  // namespace lbm
