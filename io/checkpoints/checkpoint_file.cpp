#include "io/checkpoints/checkpoint_file.hpp"

#include <fmt/format.h>

#include "io/files/input_file.hpp"
#include "io/hdf5/grid_slabs.hpp"
#include "io/text/checksum.hpp"

namespace lbm {
namespace {

using CellWords = std::vector<std::uint32_t>;
constexpr Index word_bytes = sizeof(CellWords::value_type);

/// A sum over the cells, so that it does not depend on which rank has which.
std::uint64_t checksum_of_cells(std::span<const RowRun> runs, const Box& whole, const std::uint32_t* words,
                                Index per_cell) {
  std::vector<Index> starts{0};
  for (const RowRun& run : runs) starts.push_back(starts.back() + run.count());
  std::uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Index first = whole.number(runs[i].first());
    for (Index x = 0; x < runs[i].count(); ++x) {
      const std::uint64_t hash = checksum(std::span(words + (starts[i] + x) * per_cell, per_cell),
                                          checksum_basis * static_cast<std::uint64_t>(2 * (first + x) + 1));
      sum += hash ^ hash >> 29U;
    }
  }
  return sum;
}

std::string group_of_level(int level) { return fmt::format("level_{}", level); }
std::string path_of(int level, const std::string& state) {
  return level == 0 ? state : group_of_level(level) + "/" + state;
}

constexpr std::string_view turning_group = "turning_";
std::string group_of_turning(std::size_t number) { return fmt::format("{}{}", turning_group, number); }

std::vector<CellState> states_of(const TurningGrid& grid, Index step) {
  std::vector<CellState> states = cell_states(grid.simulation(), step);
  std::erase_if(states, [&](const CellState& state) { return state.level != grid.level().number(); });
  return states;
}

/// In halves, which a double holds exactly.
std::vector<double> checksum_attribute(const std::string& text) {
  const std::uint64_t hash = checksum_of_text(text);
  return {static_cast<double>(hash >> 32U), static_cast<double>(hash & 0xffffffffU)};
}

std::uint64_t write_cells(const Hdf5Node& group, const CellState& state, const Block& block) {
  const Index per_cell = state.cell_bytes / word_bytes;
  const Hdf5Node dataset =
      group.dataset(state.name, Hdf5Node::Number::word, extents_of(block.whole.cells, per_cell));
  std::uint64_t sum = 0;
  CellWords words;
  for (const Box& box : stretches(block.own_in_whole(), state.cell_bytes, block.ranks)) {
    words.resize(box.count() * per_cell);
    state.save(box, words.data());
    sum += checksum_of_cells(CellSet(box).runs(), block.whole.box(), words.data(), per_cell);
    dataset.write(slab_of(box, per_cell), Hdf5Node::Number::word, words.data());
  }
  return block.ranks.sum(sum);
}

/// The checksum takes the cells' numbers from the whole grid of `block`.
std::uint64_t write_listed_cells(const Hdf5Node& group, const CellState& state, const Block& block,
                                 const CellSet& cells) {
  const Index per_cell = state.cell_bytes / word_bytes;
  TableWriter table(group, state.name, {Hdf5Node::Number::word, word_bytes, per_cell}, cells.count(),
                    block.ranks);
  std::vector<std::span<const RowRun>> pieces = stretches(cells.runs(), state.cell_bytes);
  pieces.resize(static_cast<std::size_t>(block.ranks.greatest(static_cast<double>(pieces.size()))));
  std::uint64_t sum = 0;
  CellWords words;
  for (const std::span<const RowRun> runs : pieces) {
    Index count = 0;
    for (const RowRun& run : runs) count += run.count();
    words.resize(count * per_cell);
    state.save(runs, words.data());
    sum += checksum_of_cells(runs, block.whole.box(), words.data(), per_cell);
    table.append(words.data(), count);
  }
  return block.ranks.sum(sum);
}

/// Every rank has them whole, and the first writes them.
void write_turning_states(const Hdf5Node& cells, const Simulation& simulation, CheckpointRecord& record) {
  for (std::size_t number = 0; const TurningGrid& grid : simulation.turning_grids()) {
    const std::string name = group_of_turning(number++);
    const Hdf5Node group = cells.group(name);
    const CellSet own = simulation.ranks().is_first() ? grid.level().voxels().own_active() : CellSet{};
    write_index(group, "runs", index_of({&own, 1}), simulation.ranks());
    for (const CellState& state : states_of(grid, simulation.step()))
      record.cells[name + "/" + state.name] = {state.form,
                                               write_listed_cells(group, state, simulation.block(), own)};
  }
}

void write_states(const Hdf5Node& cells, const Simulation& simulation, CheckpointRecord& record) {
  const std::vector<CellState> states = cell_states(simulation, simulation.step());
  for (const CellState& state : states) {
    if (state.level == 0)
      record.cells[state.name] = {state.form, write_cells(cells, state, simulation.block())};
  }
  for (int level = 1; level < simulation.setup().level_count(); ++level) {
    const Voxels& voxels = simulation.voxel_levels()[level];
    const Hdf5Node group = cells.group(group_of_level(level));
    const CellSet own = voxels.own_active();
    write_index(group, "runs", index_of({&own, 1}, level), simulation.ranks());
    for (const CellState& state : states) {
      if (state.level == level)
        record.cells[path_of(level, state.name)] = {state.form,
                                                    write_listed_cells(group, state, voxels.block, own)};
    }
  }
  write_turning_states(cells, simulation, record);
  if (simulation.setup().level_count() == 1) return;
  const std::vector<int> covered = index_of(simulation.setup().covered_cells);
  record.covered_checksum = checksum_of_bytes<int>(covered);
  write_index(cells, "covered", simulation.ranks().is_first() ? covered : std::vector<int>{},
              simulation.ranks());
}

/// Runs `work`, and puts into words what it finds wrong with the file.
std::string damage_found_by(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const InputError& error) {
    const std::string reason = error.what();
    return fmt::format("{} ({})", reason.starts_with("truncated") ? "is cut short" : "is damaged", reason);
  }
}

}  // namespace

Index checkpoint_bytes(Simulation& simulation, Index step) {
  Index bytes = 0;
  for (const CellState& state : cell_states(simulation, step))
    bytes += state.cell_bytes * (state.level == 0 ? simulation.block().whole.count()
                                                  : simulation.voxel_levels()[state.level].active_cells);
  for (const TurningGrid& grid : simulation.turning_grids()) {
    const Voxels& voxels = grid.level().voxels();
    for (const CellState& state : states_of(grid, step)) bytes += state.cell_bytes * voxels.active_cells;
    bytes += std::ssize(voxels.active.runs()) * index_width * word_bytes;
  }
  // The indices, at most.
  for (const CellSet& covered : simulation.setup().covered_cells)
    bytes += 8 * std::ssize(covered.runs()) * index_width * word_bytes;
  return bytes;
}

void write_checkpoint(const std::filesystem::path& file, Simulation& simulation, const Settings& settings,
                      const std::string& case_text) {
  CheckpointRecord record{simulation.step(),
                          {simulation.schedule().time_step, simulation.schedule().ramp_steps},
                          simulation.setup().domain,
                          simulation.units().density,
                          settings,
                          simulation.save()};
  const Index bytes = checkpoint_bytes(simulation, simulation.step()) + std::ssize(record_json(record)) +
                      std::ssize(case_text);
  Hdf5Node root = Hdf5Node::create_file(file, simulation.ranks(), {bytes, true});
  write_states(root.group("cells"), simulation, record);
  const std::string text = simulation.ranks().first_text(record_json(record));
  root.attribute("format_version", std::vector<std::int64_t>{checkpoint_format_version});
  root.attribute("record_checksum", checksum_attribute(text));
  root.attribute("case_checksum", checksum_attribute(case_text));
  root.text_dataset("record", text);
  root.text_dataset("case", case_text);
  root.close();
}

CheckpointFile::CheckpointFile(const std::filesystem::path& path, Ranks ranks)
    : path_(path), ranks_(std::move(ranks)) {
  // A file that the system withholds may be sound, and must not be passed over.
  open_input(path);
  damage_ = ranks_.first_text(damage_found_by([&] { read_record(); }));
  if (version_ > checkpoint_format_version) {
    throw InputError(fmt::format("{} has format version {}, and this lbm reads up to {}. Use a newer lbm.",
                                 path.string(), version_, checkpoint_format_version));
  }
}

void CheckpointFile::read_record() {
  const Hdf5Node& file = file_.emplace(Hdf5Node::open_file(path_));
  version_ = static_cast<int>(file.numbers("format_version", 1).front());
  if (version_ > checkpoint_format_version) return;
  const auto checked_text = [&](const std::string& name) {
    std::string text = file.open(name).text();
    if (file.numbers(name + "_checksum", 2) == checksum_attribute(text)) return text;
    throw InputError(fmt::format("its {} does not match its checksum", name));
  };
  checked_text("case");
  record_ = record_from_json(checked_text("record"), version_);
  if (record_.covered_checksum) read_covered_cells();
}

void CheckpointFile::read_covered_cells() {
  std::vector<std::vector<RowRun>> by_level;
  for (const ListedRun& each : file_ ? read_index(*file_, "cells/covered") : std::vector<ListedRun>{}) {
    by_level.resize(std::max<std::size_t>(by_level.size(), each.level + 1));
    by_level[each.level].push_back(each.run);
  }
  for (std::vector<RowRun>& runs : by_level) record_.covered_cells.emplace_back(std::move(runs));
  if (checksum_of_bytes<int>(index_of(record_.covered_cells)) != record_.covered_checksum)
    throw InputError("its levels do not match their checksum");
}

const CheckpointRecord::Cells& CheckpointFile::cells_at(const std::string& path) const {
  const auto cells = record_.cells.find(path);
  if (cells == record_.cells.end() || bytes_of_form(cells->second.form) == 0)
    throw InputError(fmt::format("it lacks the state `{}`", path));
  return cells->second;
}

std::uint64_t CheckpointFile::read(const std::string& state, const Box& box, const Take& take) const {
  const std::string& form = cells_at(state).form;
  const Index per_cell = bytes_of_form(form) / word_bytes;
  const Hdf5Node dataset = file_.value().open("cells/" + state);
  std::uint64_t sum = 0;
  CellWords words;
  for (const Box& stretch : stretches(box, bytes_of_form(form), {})) {
    words.resize(stretch.count() * per_cell);
    dataset.read(slab_of(stretch, per_cell), Hdf5Node::Number::word, words.data());
    sum += checksum_of_cells(CellSet(stretch).runs(), {{}, record_.domain.cells}, words.data(), per_cell);
    if (take) take(stretch, form, words.data());
  }
  return sum;
}

std::uint64_t CheckpointFile::read(int level, const std::string& state, const Choose& choose,
                                   const TakeRuns& take) const {
  return read_group(group_of_level(level), level, state, choose, take);
}

std::uint64_t CheckpointFile::read_group(const std::string& name, int level, const std::string& state,
                                         const Choose& choose, const TakeRuns& take) const {
  const std::string& form = cells_at(name + "/" + state).form;
  const Index per_cell = bytes_of_form(form) / word_bytes;
  const Hdf5Node group = file_.value().open("cells/" + name);
  std::uint64_t sum = 0;
  read_table_rows(group.open(state), {Hdf5Node::Number::word, word_bytes, per_cell},
                  choose(read_index(group, "runs")),
                  [&](std::span<const ListedRun> listed, const void* words) {
                    std::vector<RowRun> runs;
                    for (const ListedRun& each : listed) runs.push_back(each.run);
                    sum += checksum_of_cells(runs, {{}, record_.domain.lattice(level).cells},
                                             static_cast<const std::uint32_t*>(words), per_cell);
                    if (take) take(runs, form, words);
                  });
  return sum;
}

bool CheckpointFile::read_checked(const std::string& path, const std::function<std::uint64_t()>& work) {
  if (!damage_.empty()) return false;
  std::uint64_t sum = 0;
  damage_ = ranks_.first_text(damage_found_by([&] { sum = work(); }));
  if (damage_.empty() && ranks_.sum(sum) != record_.cells.at(path).checksum) {
    damage_ = fmt::format("is damaged (the cells of its {} do not match their checksum)", path);
  }
  return damage_.empty();
}

bool CheckpointFile::verify() {
  // Shares of planes and of runs, which may be empty.
  const Partition shares(record_.domain.cells, {1, 1, ranks_.count()});
  const Choose own_share = [&](const std::vector<ListedRun>& runs) {
    const auto start_of = [&](int rank) { return runs.begin() + std::ssize(runs) * rank / ranks_.count(); };
    return std::vector(start_of(ranks_.rank()), start_of(ranks_.rank() + 1));
  };
  for (const auto& entry : record_.cells) {
    const std::string& path = entry.first;
    const std::string state = path.substr(path.rfind('/') + 1);
    if (path.starts_with(turning_group) && path != state)
      read_checked(path, [&] { return read_group(path.substr(0, path.find('/')), 0, state, own_share, {}); });
    for (int level = 0; level <= std::ssize(record_.covered_cells); ++level) {
      if (path_of(level, state) != path) continue;
      read_checked(path, [&] {
        return level == 0 ? read(state, shares.box(ranks_.rank()), {}) : read(level, state, own_share, {});
      });
    }
  }
  return damage_.empty();
}

bool CheckpointFile::restore(Simulation& simulation) {
  simulation.restore_schedule(record_.values);
  for (const CellState& state : cell_states(simulation, record_.step)) {
    const Box own = simulation.voxel_levels()[state.level].block.own_in_whole();
    const Choose own_runs = [&](const std::vector<ListedRun>& runs) {
      return runs_within(runs, [&](int /*level*/) { return own; });
    };
    const auto load = [&] {
      return state.level == 0 ? read(state.name, own, state.load)
                              : read(state.level, state.name, own_runs, state.load);
    };
    if (!read_checked(path_of(state.level, state.name), load)) return false;
  }
  for (std::size_t number = 0; const TurningGrid& grid : simulation.turning_grids()) {
    const std::string name = group_of_turning(number++);
    for (const CellState& state : states_of(grid, record_.step)) {
      const auto load = [&] {
        const std::uint64_t sum = read_group(name, 0, state.name, std::identity(), state.load);
        return ranks_.is_first() ? sum : 0;
      };
      if (!read_checked(name + "/" + state.name, load)) return false;
    }
  }
  simulation.restore(record_.step, record_.values);
  return true;
}

}  // namespace lbm
