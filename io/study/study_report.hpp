#pragma once

#include "io/study/wind_comfort.hpp"

namespace lbm {

/// The page that compares a study's runs. It links to theirs, and holds no path of the machine.
std::string study_report_html(const StudyResults& results, const std::vector<ComfortMap>& maps);

/// Its part for wind comfort.
std::string comfort_figures(const std::vector<ComfortMap>& maps, const WindCriteria& criteria);

}  // namespace lbm
