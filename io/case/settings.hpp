// The keys of a case that shape its flow, and so cannot change in the course of a run.
#pragma once

#include <map>
#include <vector>

#include "io/case/document.hpp"

namespace lbm {

struct Setting {
  std::string text;
  /// The same for two texts that mean the same, as `2 cm` and `0.02` do.
  std::string meaning;
  bool is_default = false;
};

/// By dotted path.
using Settings = std::map<std::string, Setting>;

/// Of a document that has been read as a case.
Settings flow_settings(const Node& document);

/// A line for each.
std::string meanings_of(const Settings& settings);
/// The case as a run saves it. A checksum tells apart two of one text whose geometry files differ.
std::string saved_text(const Node& document, const Settings& settings);

/// A phrase for each difference. A default that only the later settings have is none: it belongs to a key
/// that a newer release has added.
std::vector<std::string> changes(const Settings& earlier, const Settings& later);

}  // namespace lbm
