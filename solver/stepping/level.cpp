#include "solver/stepping/level.hpp"

#include "solver/geometry/swept_body.hpp"
#include "solver/scalars/transport.hpp"

namespace lbm {
namespace {

const Processes no_processes;

Launchpad launchpad_with(const Device& device, Storage storage, const Buffer<char>& scratch) {
  Queue queue = device.queue();
  queue.scratch = scratch.data();
  queue.scratch_bytes_per_thread = scratch.bytes() / std::max(queue.threads, 1);
  return {device.kernels_for(storage), queue};
}

Boundary common_boundary(const AdvanceClock& held, double viscosity) {
  return {.outlets = held.control.outlets,
          .viscosity = static_cast<float>(viscosity),
          .mass_defects = held.mass_defects};
}

Medium medium_in(const Fields& fields, const Source& source, bool has_eddy_viscosity, bool turns) {
  Medium medium(source.viscosity, source.acceleration,
                has_eddy_viscosity ? eddy_factor_for(smagorinsky_constant) : 0);
  if (fields.list().has(medium_field))
    medium.vary(fields.array<char>(medium_field), fields.stride(), turns ? turning_third_order_share : 1);
  return medium;
}

BodyForce with_excess_temperature(BodyForce body, const Fields& fields) {
  if (body.buoyancy != Triple<float>{})
    body.excess_temperature = fields.array<float>(Transport::value_field(temperature_name));
  return body;
}

CellRuns all_cells(const Grid& grid) {
  return {grid, [&](const Cell& /*start*/, std::vector<CellRun>& runs) {
            runs.push_back({0, grid.cells[0]});
          }};
}

CellRuns stepped_cells(const LevelPlan& plan) {
  const Voxels& voxels = plan.voxels;
  if (plan.overlap.idle.empty()) return voxels.active;
  const Block& block = voxels.block;
  return voxels.active.without(block.stored_among(plan.overlap.idle));
}

}  // namespace

Level::Level(Device& device, Storage storage, const Setup& setup, const LevelPlan& plan, const Air& air,
             LevelLists& lists, const Controls& controls, const Level* coarser)
    : device_(device),
      plan_(plan),
      controls_(controls),
      scratch_(device,
               device.queue().threads * scratch_per_thread(device.kernels_for(storage), block().grid)),
      launchpad_(launchpad_with(device, storage, scratch_)),
      boundaries_(device, launchpad_.kernels, voxels(), lists.boundary, lists.corrected,
                  common_boundary(controls.of(number()).advance_clock, air.source.viscosity)),
      fields_(device, launchpad_, fields_of(setup, number(), storage),
              {block(), voxels().bricks, mark_boundary(voxels().groups, lists.corrected),
               lists.stepped_groups.empty() ? lists.stepped_groups
                                            : mark_boundary(lists.stepped_groups, lists.corrected),
               lists.counted_groups.empty() ? lists.counted_groups
                                            : mark_boundary(lists.counted_groups, lists.corrected)},
              boundaries_.corrections()),
      viscosity_(air.source.viscosity),
      has_eddy_viscosity_(setup.models_walls && (controls.has_walls() || !spinning_groups(setup).empty())),
      turns_(setup.turning_frame.has_value()),
      medium_(medium_in(fields_, air.source, has_eddy_viscosity_, turns_)),
      body_(with_excess_temperature(air.body, fields_)),
      sweeps_(device, launchpad_, fields_.cells(),
              setup.follows_air ? stepped_cells(plan) : all_cells(block().grid), medium_,
              exceptions(air.source, std::move(lists.varied_cells))),
      staging_(device, fields_.cells().size()),
      processes_(make_processes(setup, lists, parts(), boundaries_.all(),
                                (coarser != nullptr ? coarser->processes_ : no_processes))),
      field_totals_(device, 1),
      patch_totals_(device, voxels().patches().nobodys() + 1),
      cell_sums_(device, 1) {}

LevelParts Level::parts() const {
  return {device_,
          launchpad_,
          block(),
          fields_,
          medium_,
          body_,
          controls_.clock(number()),
          controls_.schedule(),
          controls_.time_table().view(number())};
}

std::optional<Sweeps::Exceptions> Level::exceptions(const Source& source,
                                                    std::optional<CellRuns> varied_cells) const {
  if (!varied_cells) return std::nullopt;
  return Sweeps::Exceptions{std::move(*varied_cells), plain_medium(source)};
}

Medium Level::plain_medium(const Source& source) const {
  const Buffer<Local<double>> local(device_, 1);
  launchpad_.launch(EvaluateMedium{medium_, source, local.data()});
  return Medium(local.download().front());
}

void Level::rescale_flow(double ratio) const {
  const auto relaxation_time = [](double viscosity) { return 3 * viscosity + 0.5; };
  launchpad_.launch(RescaleFlow{on(Selection::stored_in(fields_.cells(), block().grid.box())), ratio,
                                ratio * relaxation_time(ratio * viscosity_) / relaxation_time(viscosity_)});
}

void Level::set_air(const Air& air) {
  viscosity_ = air.source.viscosity;
  medium_ = medium_in(fields_, air.source, has_eddy_viscosity_, turns_);
  body_ = with_excess_temperature(air.body, fields_);
  sweeps_.set_media(medium_, sweeps_.has_exceptions() ? plain_medium(air.source) : medium_);
}

Index Level::bytes_per_update() const {
  return 2 * launchpad_.kernels.cell_bytes +
         (medium_.varies() ? Medium::numbers_per_cell * number_bytes(fields_.list().storage()) : 0);
}

void Level::fill_ghosts() const {
  block().ranks.agree();
  if (block().ranks.count() == 1) return;
  fields_.fill_ghosts(flow_field);
  refresh_forces();
}

void Level::refresh_forces() const {
  for (const std::unique_ptr<Process>& process : processes_) process->refresh();
}

void Level::add_stress() {
  fill_ghosts();
  launchpad_.launch(AddStress{on(Selection::stored_in(fields_.cells(), block().own)), boundaries_.cuts(),
                              fields_.next_flow()});
  fields_.swap();
}

void Level::write(const Selection& selection, const Piece<Sample>& fill) const {
  staging_.upload(
      selection,
      [&](const Selection& cells, void* samples) {
        launchpad_.launch(WriteSamples{on(cells), static_cast<const Sample*>(samples)});
      },
      fill);
}

void Level::write_sources(const Selection& selection, const Piece<Source>& fill) const {
  if (!medium_.varies()) throw std::logic_error("the level has no room for sources");
  staging_.upload(
      selection,
      [&](const Selection& cells, void* sources) {
        launchpad_.launch(WriteSources{on(cells), static_cast<const Source*>(sources)});
      },
      fill);
}

void Level::select(std::span<const RowRun> runs, const Cell& origin,
                   const std::function<void(const Selection&, Index)>& work) const {
  constexpr Index batch = Index{1} << 20;
  Index count = 0;
  for (const RowRun& run : runs) count += run.count();
  const Buffer<Cell> listed(device_, std::min(count, batch));
  std::vector<Cell> cells;
  Index first = 0;
  for (const RowRun& run : runs) {
    for (int x = run.begin; x < run.end; ++x) {
      cells.push_back(Cell{x, run.y, run.z} - origin);
      if (std::ssize(cells) < std::min(count - first, batch)) continue;
      device_.copy(listed.data(), cells.data(), std::ssize(cells) * Index{sizeof(Cell)});
      work({.list = listed.data(), .count = std::ssize(cells)}, first);
      device_.wait();
      first += std::ssize(cells);
      cells.clear();
    }
  }
}

}  // namespace lbm
