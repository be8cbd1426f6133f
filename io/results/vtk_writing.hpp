// What the writers of VTK's XML formats share.
#pragma once

#include <vtkDataArray.h>
#include <vtkImageData.h>
#include <vtkSmartPointer.h>
#include <vtkXMLWriter.h>

#include "io/files/disk.hpp"
#include "io/results/vtk_files.hpp"

namespace lbm {

std::array<int, 6> extent_of(const Box& box);
/// Gives it its extent and its place on the map.
void describe_image(vtkImageData* data, const VtkImage& image);
void add_time_and_version(vtkDataSet* data, double time);
/// With the same name, type and components.
vtkSmartPointer<vtkDataArray> empty_array_like(const PointArray& array);

/// Runs a writer that has its input, and returns whether the disk took all.
bool write_xml(vtkXMLWriter* writer, const std::filesystem::path& file, bool compress);

/// The same with its time, and it throws a ResourceError if the disk did not.
void write_data_set(vtkXMLWriter* writer, const std::filesystem::path& file, vtkDataSet* data, double time,
                    bool compress);

/// The arrays borrow the values.
void add_arrays(vtkFieldData* data, const std::vector<PointArray>& arrays, Index count);
/// Its line in a file that joins pieces.
std::string declaration_of(const PointArray& array);

}  // namespace lbm
