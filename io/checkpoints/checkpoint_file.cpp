#include "io/checkpoints/checkpoint_file.hpp"

#include <fmt/core.h>

#include "io/checksum.hpp"
#include "io/hdf5/grid_slabs.hpp"
#include "io/input_file.hpp"

namespace lbm {
namespace {

using CellWords = std::vector<std::uint32_t>;
constexpr Index word_bytes = sizeof(CellWords::value_type);

/// A sum over the cells, so that it does not depend on which rank has which.
std::uint64_t checksum_of_cells(const Box& box, const Box& whole, const CellWords& words) {
  if (box.is_empty()) return 0;
  const Index length = box.size()[0];
  const Index per_cell = std::ssize(words) / box.count();
  std::uint64_t sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (Index row = 0; row < box.rows().count(); ++row) {
    const Index first = whole.number(box.cell(row * length));
    for (Index x = 0; x < length; ++x) {
      const std::uint64_t hash = checksum(std::span(&words[(row * length + x) * per_cell], per_cell),
                                          checksum_basis * static_cast<std::uint64_t>(2 * (first + x) + 1));
      sum += hash ^ hash >> 29U;
    }
  }
  return sum;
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
    sum += checksum_of_cells(box, block.whole.box(), words);
    dataset.write(slab_of(box, per_cell), Hdf5Node::Number::word, words.data());
  }
  return block.ranks.sum(sum);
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
    bytes += state.cell_bytes * simulation.block().whole.count();
  return bytes;
}

void write_checkpoint(const std::filesystem::path& file, Simulation& simulation, const Settings& settings,
                      const std::string& case_text) {
  CheckpointRecord record{simulation.step(),
                          {simulation.schedule().time_step, simulation.schedule().ramp_steps},
                          simulation.setup().domain,
                          simulation.units().density,
                          settings,
                          state_values(simulation)};
  const Index bytes = checkpoint_bytes(simulation, simulation.step()) + std::ssize(record_json(record)) +
                      std::ssize(case_text);
  Hdf5Node root = Hdf5Node::create_file(file, simulation.ranks(), {bytes, true});
  {
    const Hdf5Node cells = root.group("cells");
    for (const CellState& state : cell_states(simulation, simulation.step())) {
      record.cells[state.name] = {state.form, write_cells(cells, state, simulation.block())};
    }
  }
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
  record_ = record_from_json(checked_text("record"));
}

std::uint64_t CheckpointFile::read(const std::string& state, const Box& box, const Take& take) const {
  const auto cells = record_.cells.find(state);
  const Index cell_bytes = cells == record_.cells.end() ? 0 : bytes_of_form(cells->second.form);
  if (!file_ || cell_bytes == 0) throw InputError(fmt::format("it lacks the state `{}`", state));
  const Hdf5Node dataset = file_->open("cells/" + state);
  std::uint64_t sum = 0;
  CellWords words;
  for (const Box& stretch : stretches(box, cell_bytes, {})) {
    words.resize(stretch.count() * cell_bytes / word_bytes);
    dataset.read(slab_of(stretch, cell_bytes / word_bytes), Hdf5Node::Number::word, words.data());
    sum += checksum_of_cells(stretch, {{}, record_.domain.cells}, words);
    if (take) take(stretch, cells->second.form, words.data());
  }
  return sum;
}

bool CheckpointFile::read_checked(const std::string& state, const Box& box, const Take& take) {
  if (!damage_.empty()) return false;
  std::uint64_t sum = 0;
  damage_ = ranks_.first_text(damage_found_by([&] { sum = read(state, box, take); }));
  if (damage_.empty() && ranks_.sum(sum) != record_.cells.at(state).checksum) {
    damage_ = fmt::format("is damaged (the cells of its {} do not match their checksum)", state);
  }
  return damage_.empty();
}

bool CheckpointFile::verify() {
  // Shares of planes, which may be empty.
  const Partition shares(record_.domain.cells, {1, 1, ranks_.count()});
  for (const auto& [state, cells] : record_.cells) read_checked(state, shares.box(ranks_.rank()), {});
  return damage_.empty();
}

bool CheckpointFile::restore(Simulation& simulation) {
  for (const CellState& state : cell_states(simulation, record_.step)) {
    if (!read_checked(state.name, simulation.block().own_in_whole(), state.load)) return false;
  }
  restore_values(simulation, record_.step, record_.values);
  return true;
}

}  // namespace lbm
