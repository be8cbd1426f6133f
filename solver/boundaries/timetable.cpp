#include "solver/boundaries/timetable.hpp"

namespace lbm {
namespace {

Index term_count(const VaryingDrive& drive) { return drive.knot ? 3 : std::ssize(drive.terms); }

}  // namespace

Index Timetable::bytes(const std::vector<VaryingDrive>& drives) {
  Index bytes = 0;
  for (const VaryingDrive& drive : drives)
    bytes += std::ssize(drive.links) * (Index{sizeof(Index)} + term_count(drive) * Index{sizeof(float)});
  return bytes;
}

Timetable::Timetable(Device& device, std::vector<VaryingDrive> drives)
    : device_(device), table_(device, Signals::rows * Signals::column_of(static_cast<int>(drives.size()))) {
  for (VaryingDrive& drive : drives) {
    Buffer<Index> links(device, drive.links);
    Buffer<float> terms(device, term_count(drive) * links.count());
    Entry& entry = drives_.emplace_back(Entry{std::move(drive), std::move(links), std::move(terms)});
    for (Index slot = 0; slot < std::ssize(entry.drive.terms); ++slot)
      upload_term(entry, slot, entry.drive.terms[slot]);
  }
}

void Timetable::upload_term(Entry& entry, Index slot, const VaryingDrive::Term& term) {
  device_.copy(entry.terms.data() + slot * entry.links.count(), term.links.data(),
               entry.links.count() * Index{sizeof(float)});
}

std::vector<UpdateDrives> Timetable::tasks(CutLink* links, const Clock* clock) const {
  std::vector<UpdateDrives> result;
  for (const Entry& entry : drives_) {
    result.push_back({links, entry.links.data(), entry.links.count(), entry.terms.data(),
                      static_cast<int>(term_count(entry.drive)), signals(),
                      Signals::column_of(static_cast<int>(result.size())), clock});
  }
  return result;
}

void Timetable::connect(std::vector<Outlet>& outlets) const {
  for (int index = 0; index < std::ssize(drives_); ++index) {
    if (const int outlet = drives_[index].drive.outlet; outlet >= 0)
      outlets[outlet].signal = Signals::column_of(index) + Signals::total;
  }
}

Index Timetable::prepare(Index step, Index wanted) {
  if (drives_.empty()) return wanted;
  if (step < first_ready_ || step >= last_ready_) {
    const bool has_knots = std::any_of(drives_.begin(), drives_.end(),
                                       [](const Entry& entry) { return bool{entry.drive.knot}; });
    const Index span = has_knots ? steps_per_knot : Signals::rows / 2;
    first_ready_ = step - step % span;
    last_ready_ = first_ready_ + span;
    std::vector<double> rows((span + 1) * width());
    for (std::size_t index = 0; index < drives_.size(); ++index)
      fill_columns(index, first_ready_, span + 1, rows);
    // Only the last row can lie round the table's end.
    const Index row_bytes = width() * Index{sizeof(double)};
    device_.copy(table_.data() + first_ready_ % Signals::rows * width(), rows.data(), span * row_bytes);
    device_.copy(table_.data() + last_ready_ % Signals::rows * width(), &rows[span * width()], row_bytes);
  }
  return std::min(wanted, last_ready_ - step);
}

void Timetable::fill_columns(std::size_t index, Index step, Index count, std::vector<double>& rows) {
  Entry& entry = drives_[index];
  std::vector<Vec3> factors(count);
  std::array<double, 4> totals{};
  if (entry.drive.knot) {
    // The knots take turns in the first two terms after the steady one, which stays zero.
    const Index earlier = step / steps_per_knot % 2;
    for (const Index slot : {earlier, 1 - earlier}) {
      const Index knot_step = slot == earlier ? step : step + steps_per_knot;
      if (entry.knot_steps[slot] != knot_step) {
        const VaryingDrive::Term term = entry.drive.knot(knot_step);
        upload_term(entry, 1 + slot, term);
        entry.knot_steps[slot] = knot_step;
        entry.knot_totals[slot] = term.total;
      }
      totals[1 + slot] = entry.knot_totals[slot];
    }
    for (Index i = 0; i < count; ++i) {
      factors[i][1 - earlier] = static_cast<double>(i) / steps_per_knot;
      factors[i][earlier] = 1 - factors[i][1 - earlier];
    }
  } else {
    factors = entry.drive.factors(step, count);
    for (std::size_t slot = 0; slot < entry.drive.terms.size(); ++slot)
      totals[slot] = entry.drive.terms[slot].total;
  }
  for (Index i = 0; i < count; ++i) {
    double* const own = &rows[i * width() + Signals::column_of(static_cast<int>(index))];
    std::copy(factors[i].begin(), factors[i].end(), own);
    own[Signals::total] = totals[0] + dot(factors[i], {totals[1], totals[2], totals[3]});
    if (entry.drive.outlet < 0) rows[i * width() + Signals::inflow] += own[Signals::total];
  }
}

}  // namespace lbm
