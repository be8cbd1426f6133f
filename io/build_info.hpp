// How this program was made. The build writes the definitions.
#pragma once

namespace lbm {

/// With "-dirty" if the tree had changes; "unknown" if it came from neither git nor an archive of git's.
const char* built_commit();
/// A line for each library and device.
const char* built_with();

}  // namespace lbm
