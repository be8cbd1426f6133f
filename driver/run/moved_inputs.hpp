// Inputs of a case that an earlier run wrote into the same results folder, as when `initial.from` names that
// folder. They move aside with the rest of that run, and the case follows them.
#pragma once

#include "io/case/document.hpp"
#include "io/results/results_folder.hpp"

namespace lbm {

class MovedInputs {
 public:
  /// Collective, and before the move. The document has been read as a case, and must outlive this.
  MovedInputs(Node& document, const ResultsFolder& folder, const Ranks& ranks);

  bool is_empty() const { return inputs_.empty(); }
  /// Rewrites their paths in the document.
  void follow(const std::filesystem::path& aside) const;

 private:
  /// With their paths within the folder.
  std::vector<std::pair<Node*, std::filesystem::path>> inputs_;
};

/// For a resume, and a document that has not been read yet: leads the inputs that moved when the run began
/// to where its saved case has them. The document's paths count from `case_folder`.
void follow_saved_case(Node& document, const std::filesystem::path& case_folder,
                       const std::filesystem::path& results);

}  // namespace lbm
