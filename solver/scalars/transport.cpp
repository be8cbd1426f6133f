#include "solver/scalars/transport.hpp"

#include <cmath>
#include <numbers>

namespace lbm {
namespace {

Index array_stride(const Grid& grid) {
  return round_up<Index>(grid.padded_count() + ScalarField::margin, 64);
}

/// With room for the margin before the first array.
constexpr Index lead = 64;

Index storage_floats(const Grid& grid, int scalar_count, bool has_means) {
  return lead + (ScalarField::first_value + (has_means ? 3 : 2) * scalar_count) * array_stride(grid);
}

}  // namespace

Index Transport::grid_bytes(const Grid& grid, int scalar_count, bool has_means) {
  if (scalar_count == 0) return 0;
  return storage_floats(grid, scalar_count, has_means) * Index{sizeof(float)} +
         group_count(grid) * Index{sizeof(FaceGroup)};
}

Index Transport::ghost_bytes(const Setup& setup) {
  return setup.scalars.empty()
             ? 0
             : (ScalarField::potential + 1 + std::ssize(setup.scalars)) * Index{sizeof(float)};
}

Transport::Transport(const FlowParts& flow, const Boundary& boundary, const BodyForce& body,
                     const TransportPlan& plan)
    : flow_(flow),
      steps_(plan.steps),
      carried_(plan.scalars),
      agent_count_(static_cast<int>(plan.agents.all.size())),
      faces_(flow.device, plan.faces),
      arrays_(flow.device,
              storage_floats(flow.block.grid, static_cast<int>(carried_.size()), plan.has_means)),
      scalars_{flow.block.grid, faces_.data(), arrays_.data() + lead, array_stride(flow.block.grid),
               static_cast<int>(carried_.size())},
      body_{body.uniform, body.lift,
            body.lift == Triple<float>{} ? nullptr : scalars_.array(scalars_.value(0))},
      offsets_(flow.device, plan.agents.offsets),
      starts_(flow.device, plan.agents.starts),
      contacts_(flow.device, plan.agents.contacts),
      masses_(flow.device, contacts_.count()),
      port_cells_(flow.device, plan.agents.port_cells),
      ports_{port_cells_.data(), 0, port_cells_.count(), boundary.links, boundary.outlets},
      inflows_(flow.device, port_cells_.count() * direction_count),
      effects_(flow.device, plan.effects),
      accounts_(flow.device, effects_.count()),
      sums_(flow.device, effects_.count()),
      scales_(flow.device, scalars_.scalar_count),
      value_sums_(flow.device, 1),
      shared_sums_(flow.device, flow.launchpad, flow.block.ranks, sums_.data(), sums_.bytes()) {
  std::vector<double> scales;
  for (const TransportPlan::Carried& scalar : carried_) scales.push_back(scalar.scale);
  restore(std::vector<Account>(accounts_.count()), scales);
  if (flow.block.ranks.count() == 1) return;
  air_ghosts_ =
      std::make_unique<GhostExchange>(flow.device, flow.block, (ScalarField::potential + 1) * sizeof(float));
  value_ghosts_ = std::make_unique<GhostExchange>(flow.device, flow.block, carried_.size() * sizeof(float));
}

void Transport::restore(const std::vector<Account>& accounts, const std::vector<double>& scales) {
  flow_.device.copy(accounts_.data(), accounts.data(), accounts_.bytes());
  flow_.device.copy(scales_.data(), scales.data(), scales_.bytes());
  for (std::size_t scalar = 0; scalar < carried_.size(); ++scalar) carried_[scalar].scale = scales[scalar];
}

void Transport::fill_ghosts(int first_array, GhostExchange* exchange) {
  if (exchange == nullptr) return;
  const Arrays arrays{scalars_.array(first_array), scalars_.stride,
                      static_cast<int>(exchange->cell_bytes() / sizeof(float))};
  const auto move = [&](bool into_arrays) {
    return [=, this](const Selection& cells, void* records) {
      flow_.launchpad.launch(MoveValues{
          {{.grid = scalars_.grid}, {}, cells}, arrays, static_cast<float*>(records), into_arrays});
    };
  };
  exchange->fill(move(false), move(true));
}

void Transport::spread() {
  fill_ghosts(scalars_.value(0), value_ghosts_.get());
  if (body_.warmth != nullptr) flow_.launchpad.launch(Buoy{rows(), flow_.medium, body_});
}

void Transport::find_fluxes(const Field& field, SampleAir::Stage stage) {
  const Launchpad& launchpad = flow_.launchpad;
  launchpad.launch(SampleAir{rows(), field, flow_.medium, stage});
  launchpad.launch(MeasureLinks{field, flow_.medium, ports_, flow_.clock, {}, nullptr, inflows_.data()});
  fill_ghosts(ScalarField::first_momentum, air_ghosts_.get());
  launchpad.launch(CarryAir{rows(), static_cast<float>(steps_)});
  launchpad.launch(AdmitAir{scalars_, flow_.clock, contacts(), inflows_.data(), static_cast<float>(steps_)});
}

void Transport::touch(int scalar) const {
  const Index first = Index{scalar} * agent_count_;
  flow_.launchpad.launch(TouchScalar{scalars_, flow_.clock, contacts(), scalar, effects_.data() + first,
                                     accounts_.data() + first, sums_.data() + first, flow_.givens.givens(),
                                     steps_, 1 / carried_[scalar].scale, carried_[scalar].air});
}

void Transport::close_accounts(bool is_trial) {
  if (shared_sums_.is_needed()) {
    shared_sums_.pack();
    flow_.device.wait();
    shared_sums_.post();
    shared_sums_.wait_and_unpack();
  }
  flow_.launchpad.launch(CloseAccounts{flow_.clock, accounts_.data(), sums_.data(), scales_.data(),
                                       scalars_.scalar_count, agent_count_, steps_, is_trial});
}

void Transport::start(const Field& field) {
  flow_.block.ranks.agree();
  find_fluxes(field, SampleAir::Stage::first);
  // The second round finds what the intakes have measured in the first.
  for (int round = 0; round < 2; ++round) {
    for (int scalar = 0; scalar < scalars_.scalar_count; ++scalar) {
      flow_.device.clear(scalars_.array(ScalarField::change), scalars_.stride * Index{sizeof(float)});
      touch(scalar);
    }
    close_accounts(true);
  }
  flow_.launchpad.launch(SampleAir{rows(), field, flow_.medium, SampleAir::Stage::first});
}

void Transport::advance(const Field& field) {
  find_fluxes(field, SampleAir::Stage::later);
  const auto steps = static_cast<float>(steps_);
  for (int scalar = 0; scalar < scalars_.scalar_count; ++scalar) {
    flow_.launchpad.launch(Advect{rows(), scalar, steps * carried_[scalar].air.diffusivity});
    touch(scalar);
    flow_.launchpad.launch(ApplyChange{rows(), scalar, steps * carried_[scalar].growth});
  }
  close_accounts(false);
  spread();
}

void Transport::average(Index count) {
  const double turn = static_cast<double>(count) * std::numbers::phi;
  flow_.launchpad.launch(AverageScalars{rows(), static_cast<float>(1 / static_cast<double>(count)),
                                        static_cast<float>(0.999 * (turn - std::round(turn)))});
}

Transport::Totals Transport::measure(const Field& field, const Selection& selection, int scalar,
                                     bool of_means) const {
  return measure(field, selection, of_means ? scalars_.mean(scalar) : scalars_.value(scalar),
                 of_means ? nullptr : scalars_.array(scalars_.remainder(scalar)), scale(scalar));
}

double Transport::mass_excess(const Field& field) const {
  return measure(field, Selection::of(flow_.block.own), ScalarField::mass_excess, nullptr, 1).value;
}

Transport::Totals Transport::measure(const Field& field, const Selection& selection, int array,
                                     const float* remainders, double scale) const {
  flow_.device.clear(value_sums_.data(), value_sums_.bytes());
  flow_.launchpad.launch(MeasureValues{{{field, {}, selection}},
                                       scalars_.array(array),
                                       remainders,
                                       scalars_.array(ScalarField::mass_excess),
                                       1 / scale,
                                       value_sums_.data()});
  ValueSums sums;
  for (const ValueSums& some : flow_.block.ranks.each(value_sums_.download().front())) {
    sums.value.add(some.value);
    sums.amount.add(some.amount);
    sums.take_in(some.highest_rank, some.lowest_rank);
  }
  return {scale * sums.value.value(), scale * sums.amount.value(), -ValueSums::of_rank(sums.lowest_rank),
          ValueSums::of_rank(sums.highest_rank)};
}

}  // namespace lbm
