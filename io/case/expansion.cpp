#include "io/case/expansion.hpp"

#include <map>
#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

namespace lbm {
namespace {

class ExpansionCounter final : public YAML::EventHandler {
 public:
  explicit ExpansionCounter(const Expansion& before) : total_(before) {}
  const Expansion& total() const { return total_; }

 private:
  using Mark = const YAML::Mark&;
  using Tag = const std::string&;
  using Anchor = YAML::anchor_t;

  static constexpr std::int64_t most_values = 1'000'000;
  static constexpr std::int64_t most_megabytes = 10;

  struct Collection {
    Anchor anchor;
    Expansion before;
    bool is_map;
    int children = 0;
  };

  void OnDocumentStart(Mark mark) override {
    if (has_document_)
      throw Refusal{mark.line + 1,
                    "a second YAML document starts here. Remove the `---` line or the stray comma."};
    has_document_ = true;
  }
  void OnDocumentEnd() override {}
  void OnNull(Mark mark, Anchor anchor) override { add(mark, anchors_[anchor] = {1, 0}); }
  void OnScalar(Mark mark, Tag, Anchor anchor, const std::string& text) override {
    add(mark, anchors_[anchor] = {1, std::ssize(text)});
  }
  void OnAlias(Mark mark, Anchor anchor) override {
    if (!anchors_.contains(anchor))
      throw Refusal{mark.line + 1,
                    "this alias refers to itself, as it stands inside its own anchor. Remove it."};
    add(mark, anchors_[anchor]);
  }
  void OnSequenceStart(Mark mark, Tag, Anchor anchor, YAML::EmitterStyle::value) override {
    open(mark, anchor, false);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapStart(Mark mark, Tag, Anchor anchor, YAML::EmitterStyle::value) override {
    open(mark, anchor, true);
  }
  void OnMapEnd() override { close(); }

  void open(Mark mark, Anchor anchor, bool is_map) {
    const Collection collection{anchor, total_, is_map};
    add(mark, {1, 0});
    open_.push_back(collection);
  }

  void close() {
    const Collection& last = open_.back();
    anchors_[last.anchor] = {total_.values - last.before.values, total_.bytes - last.before.bytes};
    open_.pop_back();
  }

  void add(Mark mark, const Expansion& more) {
    const bool is_key = !open_.empty() && open_.back().is_map && open_.back().children++ % 2 == 0;
    total_.values += is_key ? 0 : more.values;
    total_.bytes += more.bytes;
    if (total_.values <= most_values && total_.bytes <= most_megabytes * 1'000'000) return;
    throw Refusal{
        mark.line + 1,
        fmt::format(
            "with its aliases and merges written out, the case has over {}, which is too large. "
            "Repeat less with `*`, or give many points as a table and many parts as one file.",
            total_.values > most_values ? "a million values" : fmt::format("{} MB of text", most_megabytes))};
  }

  Expansion total_;
  /// Those that are complete.
  std::map<Anchor, Expansion> anchors_;
  std::vector<Collection> open_;
  bool has_document_ = false;
};

}  // namespace

void add_expansion(const std::string& yaml, Expansion& total) {
  std::istringstream stream(yaml);
  YAML::Parser parser(stream);
  ExpansionCounter counter(total);
  // YAML::LoadAll would find a second document too, but after a stray comma it fills the memory with empty
  // ones.
  while (parser.HandleNextDocument(counter)) total = counter.total();
}

}  // namespace lbm
