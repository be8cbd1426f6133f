#include "solver/turning/overset.hpp"

namespace lbm {
namespace {

std::string account_key(const Setup& setup, int quantity) {
  return "seam of " + (quantity == 0 ? "mass" : "scalar " + setup.scalars[quantity - 1].name);
}

StateMembers<SeamAccount> account_members() {
  return {{{"surplus", &SeamAccount::surplus},
           {"integral", &SeamAccount::integral},
           {"shift", &SeamAccount::shift},
           {"mean", &SeamAccount::mean}}};
}

/// Each rank sends its own stretch of the slots to all others.
SlotRoutes routes_to_all(const Ranks& ranks, const std::vector<Index>& starts) {
  std::vector<Halo::Partner> partners;
  std::vector<Cell> sent;
  std::vector<Cell> received;
  const auto add = [&](int owner, std::vector<Cell>& slots) {
    for (Index slot = starts[owner]; slot < starts[owner + 1]; ++slot)
      slots.push_back({static_cast<int>(slot), 0, 0});
    return starts[owner + 1] - starts[owner];
  };
  for (int rank = 0; rank < ranks.count(); ++rank) {
    if (rank == ranks.rank()) continue;
    Halo::Partner partner{rank, std::ssize(sent), 0, std::ssize(received), 0};
    partner.sent = add(ranks.rank(), sent);
    partner.received = add(rank, received);
    if (partner.sent + partner.received > 0) partners.push_back(partner);
  }
  return {{}, {}, Halo(ranks, std::move(partners), std::move(sent), std::move(received))};
}

}  // namespace

Overset::Cells::Cells(const Side& of, const Overlap& overlap, const Vec3& centre, int quantities)
    : side(of),
      fringe(of.parts.device, list_receivers(of.setup, of.voxels, overlap.fringe, centre)),
      seam(of.parts.device, list_seam(of.voxels, overlap)),
      beyond_seam(of.parts.device, own_offsets(of.voxels, overlap.foreign.without(overlap.idle))),
      sums(of.parts.device, quantities) {}

OversetGrid Overset::Cells::grid() const {
  return {side.parts.fields.flow(), side.parts.medium, side.parts.body,
          side.transport != nullptr ? side.transport->scalars() : ScalarField{}, side.cuts};
}

Overset::Overset(const TurningRegion& region, const Side& resting, Clock* clock, const Side& turning,
                 const FrameMotion& motion)
    : motion_(motion),
      clock_(clock),
      centre_(motion.centre() + to_vec3(region.origin(resting.setup.domain))),
      accounts_(resting.parts.device, 1 + std::ssize(resting.setup.scalars)),
      resting_(resting, region.overlap, centre_, static_cast<int>(accounts_.count())),
      turning_(turning, turning.setup.turning_frame.value().overlap, motion.centre(),
               static_cast<int>(accounts_.count())),
      idle_(resting.parts.device,
            list_receivers(resting.setup, resting.voxels, region.overlap.idle, centre_)),
      fringe_cells_(
          static_cast<double>(std::max<Index>(1, region.overlap.fringe.count() + turning_.fringe.count()))),
      shared_sums_(resting.parts.device, resting.parts.launchpad, resting.parts.block.ranks,
                   resting_.sums.data(), resting_.sums.bytes()),
      own_donors_(resting.parts.device, own_offsets(resting.voxels, region.donors)),
      record_numbers_(resting.parts.device, 0),
      records_(resting.parts.device, 0) {
  list_donors(region.donors);
  for (const Cells* cells : {&resting_, &turning_}) {
    if (Transport* const transport = cells->side.transport)
      transport->watch([this, cells](int scalar) { follow_advection(*cells, scalar); });
  }
}

/// Their records stand rank by rank.
void Overset::list_donors(const CellSet& cells) {
  const LevelParts& level = resting_.side.parts;
  const Ranks& ranks = level.block.ranks;
  const Box box = cells.bounds();
  std::vector<int> numbers(box.count(), -1);
  std::vector<Index> starts{0};
  for (int rank = 0; rank < ranks.count(); ++rank) {
    Index next = starts.back();
    for (const Cell& cell : cells.within(level.block.partition.box(rank)).cells())
      numbers[box.number(cell)] = static_cast<int>(next++);
    starts.push_back(next);
  }
  const auto scalar_count = static_cast<int>(accounts_.count() - 1);
  const Index words = RestingDonors::record_words + scalar_count;
  first_record_ = starts[ranks.rank()];
  record_numbers_ = Buffer<int>(level.device, numbers);
  records_ = Buffer<float>(level.device, starts.back() * words);
  donors_ = {{{}, box.size()},
             record_numbers_.data(),
             to_floats(centre_ - to_vec3(box.begin)),
             records_.data(),
             scalar_count};
  transfer_.emplace(level.device, level.launchpad, routes_to_all(ranks, starts), records_.data(),
                    words * Index{sizeof(float)});
}

int Overset::scalars_due(Index step) const {
  const Transport* const transport = resting_.side.transport;
  return transport != nullptr && step % transport->period() == 0 ? donors_.scalar_count : 0;
}

void Overset::begin_step() const {
  for (const Cells* cells : {&resting_, &turning_}) {
    const LevelParts& level = cells->side.parts;
    level.launchpad.launch(MeasureSeam{level.fields.flow(), level.medium, cells->seam.data(),
                                       cells->seam.count(), cells->sums.data()});
  }
}

void Overset::exchange(Index step) const {
  motion_.turn();
  fill_fringes(scalars_due(step));
  for (int scalar = 0; scalar < scalars_due(step); ++scalar) {
    for (const Cells* cells : {&resting_, &turning_}) measure_beyond_seam(*cells, scalar, false);
  }
}

void Overset::finish_step(Index step) { book(scalars_due(step)); }

void Overset::start() {
  fill_fringes(donors_.scalar_count);
  book(donors_.scalar_count);
}

void Overset::show() const {
  const LevelParts& level = resting_.side.parts;
  fill_resting(level.fields.flow(), idle_, donors_.scalar_count, nullptr);
  // The means of a finer level also look back a step.
  if (level.block.lattice.level > 0) fill_resting(level.fields.next_flow(), idle_, 0, nullptr);
}

void Overset::fill_fringes(int scalar_count) const {
  const Launchpad& launchpad = resting_.side.parts.launchpad;
  launchpad.launch(
      CopyDonors{resting_.grid(), own_donors_.data(), own_donors_.count(), donors_, first_record_});
  fill_resting(resting_.side.parts.fields.flow(), resting_.fringe, scalar_count, resting_.sums.data());
  if (transfer_) transfer_->run();
  launchpad.launch(FillReceivers<RestingDonors>{
      turning_.grid(), turning_.fringe.data(), turning_.fringe.count(), donors_, motion_.on_device(),
      accounts_.data(), scalar_count > 0 ? resting_.side.transport->scales() : nullptr, scalar_count,
      turning_.sums.data()});
}

void Overset::fill_resting(const Field& flow, const Buffer<Receiver>& receivers, int scalar_count,
                           SeamSums* sums) const {
  const TurningDonors donors{turning_.grid(), to_floats(motion_.centre()), motion_.on_device()};
  OversetGrid grid = resting_.grid();
  grid.field = flow;
  resting_.side.parts.launchpad.launch(FillReceivers<TurningDonors>{
      grid, receivers.data(), receivers.count(), donors, motion_.on_device(), accounts_.data(),
      scalar_count > 0 ? resting_.side.transport->scales() : nullptr, scalar_count, sums});
}

void Overset::measure_beyond_seam(const Cells& cells, int scalar, bool has_moved) const {
  cells.side.parts.launchpad.launch(
      MeasureBeyondSeam{cells.side.transport->scalars(), cells.beyond_seam.data(), cells.beyond_seam.count(),
                        scalar, has_moved, 1 / resting_.side.transport->scale(scalar), cells.sums.data()});
}

void Overset::follow_advection(const Cells& cells, int scalar) const {
  measure_beyond_seam(cells, scalar, true);
  cells.side.parts.launchpad.launch(
      RefundScalar{cells.side.transport->scalars(), cells.seam.data(), cells.seam.count(), scalar,
                   1 / resting_.side.transport->scale(scalar), accounts_.data(), cells.sums.data()});
}

void Overset::book(int scalar_count) {
  shared_sums_.add_up();
  resting_.side.parts.launchpad.launch(BookSeam{clock_, turning_.side.parts.clock, resting_.sums.data(),
                                                turning_.sums.data(), accounts_.data(), 1 + scalar_count,
                                                fringe_cells_});
}

void Overset::rescale(double ratio) {
  std::vector<SeamAccount> accounts = accounts_.download();
  for (const auto& [name, member] : account_members().by_name) accounts.front().*member *= ratio * ratio;
  accounts_.upload(accounts);
}

void Overset::save(StateValues& values) const {
  for (int quantity = 0; const SeamAccount& account : accounts_.download())
    values[account_key(resting_.side.setup, quantity++)] = account_members().save(account);
}

void Overset::restore(const StateValues& values) {
  std::vector<SeamAccount> accounts(accounts_.count());
  for (int quantity = 0; SeamAccount & account : accounts)
    account_members().restore(values.at(account_key(resting_.side.setup, quantity++)), account);
  accounts_.upload(accounts);
}

}  // namespace lbm
