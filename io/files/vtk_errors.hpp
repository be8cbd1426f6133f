#pragma once

#include <string>

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkExecutive.h>

namespace lbm {

/// Keeps the first error of a VTK reader or writer, which would otherwise only be printed. It must outlive
/// the algorithm's last use.
class VtkErrors {
 public:
  explicit VtkErrors(vtkAlgorithm* algorithm) {
    algorithm->AddObserver(vtkCommand::ErrorEvent, this, &VtkErrors::keep);
    algorithm->GetExecutive()->AddObserver(vtkCommand::ErrorEvent, this, &VtkErrors::keep);
  }

  /// Empty if there was none.
  const std::string& first() const { return first_; }

 private:
  void keep(vtkObject* /*caller*/, unsigned long /*event*/, void* message) {
    if (!first_.empty()) return;
    // VTK leads with its own source file and the object's address, which end in "): ".
    const std::string text = static_cast<const char*>(message);
    const std::size_t lead = text.find("): ");
    first_ = text.substr(lead == std::string::npos ? 0 : lead + 3);
    first_.erase(first_.find_last_not_of(" .\n") + 1);
  }

  std::string first_;
};

}  // namespace lbm
