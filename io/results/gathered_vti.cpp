#include "io/results/gathered_vti.hpp"

#include <vtkDataArray.h>
#include <vtkImageAlgorithm.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkXMLImageDataWriter.h>

#include "io/results/vtk_writing.hpp"

namespace lbm {
namespace {

/// Collective. The first rank names the box that it wants, or an empty one once it has all.
Box box_wanted(const Ranks& ranks, const Box& box = {}) { return ranks.each(box).front(); }

/// Collective. Copies an array's values in a box to `to`, unless that is null.
void gather_box(const Snapshot& snapshot, const PointArray& array, const Box& box, const Ranks& ranks,
                void* to) {
  const Index point_bytes = Index{array.components} * array.number_bytes;
  const auto for_each_row = [&](int rank, const std::function<void(const Cell&, Index bytes)>& copy) {
    const Box part = snapshot.piece(rank).overlap(box);
    if (part.is_empty()) return;
    for (Index first = 0; first < part.count(); first += part.size()[0])
      copy(part.cell(first), part.size()[0] * point_bytes);
  };
  std::vector<char> mine;
  for_each_row(ranks.rank(), [&](const Cell& start, Index bytes) {
    const char* row =
        static_cast<const char*>(array.values.get()) + snapshot.piece().number(start) * point_bytes;
    mine.insert(mine.end(), row, row + bytes);
  });
  const std::vector<char> all = ranks.gather<char>(mine);
  const char* next = all.data();
  for (int rank = 0; to != nullptr && rank < ranks.count(); ++rank) {
    for_each_row(rank, [&](const Cell& start, Index bytes) {
      std::memcpy(static_cast<char*>(to) + box.number(start) * point_bytes, next, bytes);
      next += bytes;
    });
  }
}

/// Fetches from all ranks each piece that VTK's writer asks for.
class GatheringSource : public vtkImageAlgorithm {
 public:
  GatheringSource(const Snapshot& snapshot, const Ranks& ranks) : snapshot_(snapshot), ranks_(ranks) {
    InitializeObjectBase();
    SetNumberOfInputPorts(0);
  }

  /// VTK's pipeline is no place for an exception.
  void throw_failure() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 protected:
  int RequestInformation(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                         vtkInformationVector* outputs) override {
    vtkInformation* const information = outputs->GetInformationObject(0);
    information->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(),
                     extent_of({{}, snapshot_.points()}).data(), 6);
    information->Set(vtkDataObject::ORIGIN(), snapshot_.origin.data(), 3);
    information->Set(vtkDataObject::SPACING(), snapshot_.spacing, snapshot_.spacing, snapshot_.spacing);
    information->Set(vtkDataObject::DIRECTION(), snapshot_.frame.matrix().data(), 9);
    information->Set(CAN_PRODUCE_SUB_EXTENT(), 1);
    return 1;
  }

  int RequestData(vtkInformation* /*request*/, vtkInformationVector** /*inputs*/,
                  vtkInformationVector* outputs) override {
    vtkInformation* const information = outputs->GetInformationObject(0);
    const int* const extent = information->Get(vtkStreamingDemandDrivenPipeline::UPDATE_EXTENT());
    try {
      if (failure_) return 0;
      fill(vtkImageData::GetData(information),
           {{extent[0], extent[2], extent[4]}, {extent[1] + 1, extent[3] + 1, extent[5] + 1}});
      return 1;
    } catch (const std::exception&) {
      failure_ = std::current_exception();
      return 0;
    }
  }

 private:
  void fill(vtkImageData* image, const Box& box) const {
    describe_image(image, image_of_snapshot(snapshot_, box));
    add_time_and_version(image, snapshot_.time);
    box_wanted(ranks_, box);
    for (const PointArray& array : snapshot_.arrays) {
      const vtkSmartPointer<vtkDataArray> values = empty_array_like(array);
      values->SetNumberOfTuples(box.count());
      gather_box(snapshot_, array, box, ranks_, values->GetVoidPointer(0));
      image->GetPointData()->AddArray(values);
    }
  }

  const Snapshot& snapshot_;
  const Ranks& ranks_;
  std::exception_ptr failure_;
};

}  // namespace

void write_gathered_vti(const std::filesystem::path& file, const Snapshot& snapshot, const Ranks& ranks,
                        bool compress) {
  if (!ranks.is_first()) {
    for (Box box = box_wanted(ranks); !box.is_empty(); box = box_wanted(ranks)) {
      for (const PointArray& array : snapshot.arrays) gather_box(snapshot, array, box, ranks, nullptr);
    }
    return;
  }
  constexpr Index piece_points = Index{2} << 20;
  const auto source = vtkSmartPointer<GatheringSource>::Take(new GatheringSource(snapshot, ranks));
  const vtkNew<vtkXMLImageDataWriter> writer;
  writer->SetInputConnection(source->GetOutputPort());
  writer->SetNumberOfPieces(static_cast<int>(1 + Box{{}, snapshot.points()}.count() / piece_points));
  const bool is_written = write_xml(writer, file, compress);
  source->throw_failure();
  if (!is_written) fail_to_write(file);
  box_wanted(ranks);
}

}  // namespace lbm
