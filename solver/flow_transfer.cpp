// The functions of Flow that move cells between the host and the device.
#include "solver/flow.hpp"

namespace lbm {

Index Flow::staging_bytes(const Grid& grid) {
  return round_up<Index>(std::clamp<Index>(grid.count(), Index{64} << 10, Index{32} << 20), 4096);
}

/// Calls `work(task, done)` for stretches of the selection that fit the staging memory.
template <class Work>
void Flow::in_pieces(const Selection& selection, Index bytes_per_cell, const Work& work) {
  const Index most_cells = device_staging_.bytes() / bytes_per_cell;
  for (Index done = 0; done < selection.count; done += most_cells) {
    CellTask task{stepper_->field(), model_.medium, selection};
    task.selection.first += done;
    task.selection.count = std::min(most_cells, selection.count - done);
    work(task, done);
  }
}

template <class Task, class T>
void Flow::upload(const Selection& selection, const Piece<T>& fill) {
  in_pieces(selection, sizeof(T), [&](const CellTask& task, Index /*done*/) {
    const std::span on_host(static_cast<T*>(host_staging_.get()), task.selection.count);
    fill(task.selection.first, on_host);
    device_.copy(device_staging_.data(), on_host.data(), static_cast<Index>(on_host.size_bytes()));
    launchpad_.launch(Task{task, reinterpret_cast<T*>(device_staging_.data())});
  });
}

template <class Task, class T>
void Flow::download(const Selection& selection, Index values_per_cell, const Piece<const T>& take) {
  in_pieces(selection, values_per_cell * Index{sizeof(T)}, [&](const CellTask& task, Index /*done*/) {
    const std::span on_host(static_cast<T*>(host_staging_.get()), task.selection.count * values_per_cell);
    launchpad_.launch(Task{task, reinterpret_cast<T*>(device_staging_.data())});
    device_.copy(on_host.data(), device_staging_.data(), static_cast<Index>(on_host.size_bytes()));
    take(task.selection.first, on_host);
  });
}

void Flow::write(const Selection& selection, const Piece<Sample>& fill) {
  upload<WriteSamples>(selection, fill);
}

void Flow::write_sources(const Selection& selection, const Piece<Source>& fill) {
  if (!model_.has_sources) throw std::logic_error("the flow has no room for sources");
  upload<WriteSources>(selection, fill);
}

void Flow::write_records(const Selection& selection, const void* records) {
  const Index bytes = launchpad_.kernels.cell_bytes;
  in_pieces(selection, bytes, [&](const CellTask& task, Index done) {
    device_.copy(device_staging_.data(), static_cast<const char*>(records) + done * bytes,
                 task.selection.count * bytes);
    launchpad_.launch(WriteRecords{task, device_staging_.data()});
  });
}

void Flow::read(const Selection& selection, const Piece<const Sample>& take) {
  download<ReadSamples, Sample>(selection, 1, take);
}

void Flow::read_populations(const Selection& selection, const Piece<const double>& take) {
  download<ReadPopulations, double>(selection, direction_count, take);
}

void Flow::read_records(const Selection& selection, void* records) {
  const Index bytes = launchpad_.kernels.cell_bytes;
  in_pieces(selection, bytes, [&](const CellTask& task, Index done) {
    launchpad_.launch(ReadRecords{task, device_staging_.data()});
    device_.copy(static_cast<char*>(records) + done * bytes, device_staging_.data(),
                 task.selection.count * bytes);
  });
}

void Flow::read_image(const Selection& selection, const Units& units, void* velocity, void* pressure) {
  const Index number = number_bytes(model_.storage);
  in_pieces(selection, 4 * number, [&](const CellTask& task, Index done) {
    const char* const image = device_staging_.data();
    const Index bytes = task.selection.count * number;
    launchpad_.launch(ReadImage{task, units.speed(), units.pressure(), device_staging_.data()});
    if (velocity != nullptr)
      device_.copy_later(static_cast<char*>(velocity) + 3 * done * number, image, 3 * bytes);
    if (pressure != nullptr)
      device_.copy_later(static_cast<char*>(pressure) + done * number, image + 3 * bytes, bytes);
  });
  device_.wait();
}

}  // namespace lbm
