// The functions of Level that measure it and read its cells.
#include "solver/scalars/transport.hpp"
#include "solver/statistics/flow_means.hpp"
#include "solver/stepping/level.hpp"

namespace lbm {

FieldTotals Level::measure(const Field& flow, bool with_powers) const {
  field_totals_.clear();
  launchpad_.launch(
      MeasureField{flow, medium_, block().own, controls_.clock(number()), field_totals_.data(), with_powers});
  FieldTotals totals;
  for (const FieldTotals& some : block().ranks.each(field_totals_.download().front())) {
    totals.density_excess.add(some.density_excess);
    totals.speed_squared.add(some.speed_squared);
    totals.sixth_powers.add(some.sixth_powers);
    totals.eighth_powers.add(some.eighth_powers);
    totals.largest_open_density_excess =
        std::max(totals.largest_open_density_excess, some.largest_open_density_excess);
    totals.largest_speed_squared = std::max(totals.largest_speed_squared, some.largest_speed_squared);
    totals.largest_density_excess = std::max(totals.largest_density_excess, some.largest_density_excess);
  }
  return totals;
}

void Level::launch_measure_links(const Boundary& boundary, PatchTotals<ExactSum>* totals) const {
  for (const Field* flow : {&fields_.flow(), looks_back() ? &fields_.next_flow() : nullptr}) {
    if (flow == nullptr) continue;
    launchpad_.launch(
        MeasureLinks{*flow, medium_, boundary, controls_.clock(number()), block().origin, totals});
  }
}

std::vector<PatchTotals<ExactSum>> Level::measure_links(const Interface* to_finer) const {
  if (controls_.has_walls(number())) fill_ghosts();
  patch_totals_.clear();
  launch_measure_links(boundaries_.all(), patch_totals_.data());
  for (int step = 0; to_finer != nullptr && step < (looks_back() ? 2 : 1); ++step)
    to_finer->measure(patch_totals_.data());
  std::vector<PatchTotals<ExactSum>> totals = patch_totals_.download();
  block().ranks.add_up(std::span(totals));
  return totals;
}

std::vector<WallSums> Level::measure_walls() const {
  const Buffer<WallSums> on_device(device_, patch_totals_.count());
  if (controls_.has_walls(number())) {
    fill_ghosts();
    launchpad_.launch(
        MeasureWalls{fields_.flow(), boundaries_.all(), controls_.clock(number()), on_device.data()});
  }
  std::vector<WallSums> sums = on_device.download();
  block().ranks.add_up(std::span(sums));
  return sums;
}

CellSums Level::measure_cells(const Selection& selection, const Buffer<WeightedCell>& weighted,
                              bool is_of_momentum) const {
  cell_sums_.clear();
  launchpad_.launch(MeasureCells{{on(selection)}, cell_sums_.data(), is_of_momentum});
  if (weighted.count() > 0)
    launchpad_.launch(
        MeasureWeightedCells{fields_.flow(), medium_, weighted.data(), weighted.count(), cell_sums_.data()});
  return block().ranks.sum(cell_sums_.download().front());
}

MeanField Level::mean_field() const {
  const FlowMeans* const means = find<FlowMeans>();
  return means == nullptr ? MeanField{} : means->field(controls_.step());
}

void Level::interpolate(const PointStencil* stencils, Index count, Sample* samples) const {
  fill_ghosts();
  launchpad_.launch(Interpolate{fields_.flow(), medium_, {}, stencils, count, samples, nullptr});
}

void Level::interpolate(const PointStencil* stencils, Index count, Statistics* statistics) const {
  block().ranks.agree();
  fields_.fill_ghosts(FlowMeans::name);
  launchpad_.launch(Interpolate{fields_.flow(), medium_, mean_field(), stencils, count, nullptr, statistics});
}

void Level::interpolate(const PointStencil* stencils, Index count, bool of_means, double* values) const {
  block().ranks.agree();
  const Transport& transport = *find<Transport>();
  if (of_means) transport.fill_mean_ghosts();
  const ScalarField& scalars = transport.scalars();
  const Arrays arrays{scalars.array(of_means ? scalars.mean(0) : scalars.value(0)), scalars.stride,
                      scalars.scalar_count};
  launchpad_.launch(InterpolateValues{fields_.cells(), arrays, stencils, count, values});
}

void Level::read(const Selection& selection, const Piece<const Sample>& take) const {
  staging_.download(
      selection, 1,
      [&](const Selection& cells, void* samples) {
        launchpad_.launch(ReadSamples{on(cells), static_cast<Sample*>(samples)});
      },
      take);
}

void Level::read_populations(const Selection& selection, const Piece<const double>& take) const {
  staging_.download(
      selection, direction_count,
      [&](const Selection& cells, void* populations) {
        launchpad_.launch(ReadPopulations{on(cells), static_cast<double*>(populations)});
      },
      take);
}

void Level::fill_ghosts_for(FieldKind kind, const Resampling& resampling) const {
  const bool is_gradient = kind == FieldKind::vorticity || kind == FieldKind::q_criterion;
  if (!is_gradient && !resampling.is_on) return;
  if (is_gradient || kind == FieldKind::velocity || kind == FieldKind::pressure) return fill_ghosts();
  block().ranks.agree();
  fields_.fill_ghosts(FlowMeans::name);
}

void Level::fill_ghosts_for_scalars(bool of_means, const Resampling& resampling) const {
  if (!of_means || !resampling.is_on) return;
  block().ranks.agree();
  find<Transport>()->fill_mean_ghosts();
}

void Level::read_field(const Selection& selection, const Resampling& resampling, FieldKind kind,
                       void* numbers) const {
  const bool is_pressure = kind == FieldKind::pressure || kind == FieldKind::mean_pressure;
  const double zero = is_pressure ? units().ambient_pressure : 0;
  double scale = is_pressure ? units().pressure() : units().speed();
  if (kind == FieldKind::vorticity || kind == FieldKind::q_criterion)
    scale = std::pow(units().time, kind == FieldKind::vorticity ? -1 : -2);
  const auto read = [&](const Selection& cells, void* on_device) {
    launchpad_.launch(ReadField{{on(cells), block().own, boundaries_.cuts(), resampling},
                                mean_field(),
                                kind,
                                zero,
                                scale,
                                on_device});
  };
  staging_.read(selection, components_of(kind) * number_bytes(fields_.list().storage()), read, numbers);
}

void Level::read_scalar(const Selection& selection, const Resampling& resampling, int scalar, bool of_mean,
                        double zero, float filling, float* numbers) const {
  const ScalarField& scalars = find<Transport>()->scalars();
  const float* const values = scalars.array(of_mean ? scalars.mean(scalar) : scalars.value(scalar));
  const auto read = [&](const Selection& cells, void* on_device) {
    launchpad_.launch(ReadValues{{on(cells), block().own, boundaries_.cuts(), resampling},
                                 values,
                                 zero,
                                 filling,
                                 static_cast<float*>(on_device)});
  };
  staging_.read(selection, sizeof(float), read, numbers);
}

}  // namespace lbm
