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

template <class T, class MakeTask>
void Flow::upload(const Selection& selection, const Piece<T>& fill, const MakeTask& make_task) {
  in_pieces(selection, sizeof(T), [&](const CellTask& task, Index /*done*/) {
    const std::span on_host(static_cast<T*>(host_staging_.get()), task.selection.count);
    fill(task.selection.first, on_host);
    device_.copy(device_staging_.data(), on_host.data(), static_cast<Index>(on_host.size_bytes()));
    launchpad_.launch(make_task(task, reinterpret_cast<T*>(device_staging_.data())));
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
  upload(selection, fill, [](const CellTask& cells, Sample* samples) {
    return WriteSamples{cells, samples};
  });
}

void Flow::write_sources(const Selection& selection, const Piece<Source>& fill) {
  if (!model_.has_sources) throw std::logic_error("the flow has no room for sources");
  upload(selection, fill, [](const CellTask& cells, Source* sources) {
    return WriteSources{cells, sources};
  });
}

void Flow::read(const Selection& selection, const Piece<const Sample>& take) {
  download<ReadSamples, Sample>(selection, 1, take);
}

void Flow::read_populations(const Selection& selection, const Piece<const double>& take) {
  download<ReadPopulations, double>(selection, direction_count, take);
}

template <class MakeTask>
void Flow::read_bytes(const Selection& selection, Index cell_bytes, void* bytes, const MakeTask& task) {
  in_pieces(selection, cell_bytes, [&](const CellTask& cells, Index done) {
    launchpad_.launch(task(cells));
    device_.copy_later(static_cast<char*>(bytes) + done * cell_bytes, device_staging_.data(),
                       cells.selection.count * cell_bytes);
  });
  device_.wait();
}

template <class MakeTask>
void Flow::write_bytes(const Selection& selection, Index cell_bytes, const void* bytes,
                       const MakeTask& task) {
  in_pieces(selection, cell_bytes, [&](const CellTask& cells, Index done) {
    device_.copy(device_staging_.data(), static_cast<const char*>(bytes) + done * cell_bytes,
                 cells.selection.count * cell_bytes);
    launchpad_.launch(task(cells));
  });
}

void Flow::read_records(const Selection& selection, void* records) {
  read_bytes(selection, launchpad_.kernels.cell_bytes, records, [&](const CellTask& cells) {
    return ReadRecords{cells, device_staging_.data()};
  });
}

void Flow::write_records(const Selection& selection, const void* records) {
  write_bytes(selection, launchpad_.kernels.cell_bytes, records, [&](const CellTask& cells) {
    return WriteRecords{cells, device_staging_.data()};
  });
}

void Flow::read_mean_records(const Selection& selection, void* records) {
  read_bytes(selection, sizeof(CellMeans::Record), records, [&](const CellTask& cells) {
    return MoveMeans{cells, mean_field(), reinterpret_cast<CellMeans::Record*>(device_staging_.data()),
                     false};
  });
}

void Flow::write_mean_records(const Selection& selection, const void* records) {
  write_bytes(selection, sizeof(CellMeans::Record), records, [&](const CellTask& cells) {
    return MoveMeans{cells, mean_field(), reinterpret_cast<CellMeans::Record*>(device_staging_.data()), true};
  });
}

void Flow::write_array(const Selection& selection, int array, const Piece<float>& fill) {
  upload(selection, fill, [&](const CellTask& cells, float* values) {
    return MoveValues{cells, {transport_->scalars().array(array), 0, 1}, values, true};
  });
}

void Flow::read_arrays(const Selection& selection, const Arrays& arrays, void* records) {
  read_bytes(selection, arrays.count * Index{sizeof(float)}, records, [&](const CellTask& cells) {
    return MoveValues{cells, arrays, reinterpret_cast<float*>(device_staging_.data()), false};
  });
}

void Flow::write_arrays(const Selection& selection, const Arrays& arrays, const void* records) {
  write_bytes(selection, arrays.count * Index{sizeof(float)}, records, [&](const CellTask& cells) {
    return MoveValues{cells, arrays, reinterpret_cast<float*>(device_staging_.data()), true};
  });
}

void Flow::read_array(const Selection& selection, int array, double zero, float filling, float* numbers) {
  read_bytes(selection, sizeof(float), numbers, [&](const CellTask& cells) {
    return ReadValues{cells, block_.own, transport_->scalars().array(array),
                      zero,  filling,    reinterpret_cast<float*>(device_staging_.data())};
  });
}

void Flow::read_image(const Selection& selection, FieldKind kind, const Units& units, void* numbers) {
  double scale =
      kind == FieldKind::pressure || kind == FieldKind::mean_pressure ? units.pressure() : units.speed();
  if (kind == FieldKind::vorticity || kind == FieldKind::q_criterion) {
    scale = std::pow(units.time, kind == FieldKind::vorticity ? -1 : -2);
    stepper_->fill_ghosts();
  }
  read_bytes(
      selection, components_of(kind) * number_bytes(model_.storage), numbers, [&](const CellTask& cells) {
        return ReadImage{cells, block_.own, cells_.data(), mean_field(), kind, scale, device_staging_.data()};
      });
}

}  // namespace lbm
