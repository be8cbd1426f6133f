// The values that an entry may hold.
#include <regex>

#include <fmt/format.h>

#include "io/case/entry.hpp"
#include "io/case/formula.hpp"
#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"

namespace lbm {
namespace {

/// A formula, in which the names of controls may stand.
class ControlledFormula {
 public:
  ControlledFormula(std::string text, std::shared_ptr<const ControlOutputs> controls)
      : controls_(std::move(controls)), formula_(with_values(std::move(text))) {}

  const Formula& formula() const { return formula_; }
  bool varies_in_time() const { return formula_.varies_in_time() || !used_.empty(); }

  std::vector<double> at(std::span<const Vec3> points, double time) const {
    return formula_.at(points, time, values_at(time));
  }

  std::vector<double> at_times(std::span<const double> times) const {
    if (used_.empty()) return formula_.at_times(times);
    std::vector<double> values;
    for (const double time : times) values.push_back(formula_.of_values(values_at(time), time));
    return values;
  }

 private:
  Formula with_values(std::string text) {
    for (int control = 0; controls_ && control < std::ssize(controls_->names()); ++control) {
      const std::string& name = controls_->names()[control];
      if (text.find(name) == std::string::npos) continue;
      const std::regex word("\\b" + name + R"(\b(?!\s*\())");
      if (!std::regex_search(text, word)) continue;
      text = std::regex_replace(text, word, Formula::name_of_value(static_cast<int>(used_.size())));
      used_.push_back(control);
    }
    return Formula(std::move(text), static_cast<int>(used_.size()));
  }

  std::vector<double> values_at(double time) const {
    std::vector<double> values;
    for (const int control : used_) values.push_back(controls_->at(control, time));
    return values;
  }

  std::shared_ptr<const ControlOutputs> controls_;
  std::vector<int> used_;
  Formula formula_;
};

Profile profile_of(const ControlledFormula& given, const Unit& unit, bool time_runs) {
  const auto in_si = [unit](std::vector<double> values) {
    for (double& value : values) value = unit.factor * value + unit.offset;
    return values;
  };
  const Formula& formula = given.formula();
  const bool varies_in_time = given.varies_in_time() && time_runs;
  if (formula.varies_in_space() && varies_in_time)
    return {.of_space_and_time = [=](std::span<const Vec3> points,
                                     double t) { return in_si(given.at(points, t)); },
            .marks = formula.numbers()};
  if (formula.varies_in_space())
    return {.of_space = [=](std::span<const Vec3> points) { return in_si(formula.at(points, 0)); }};
  if (varies_in_time)
    return {.of_time = [=](std::span<const double> times) { return in_si(given.at_times(times)); },
            .marks = formula.numbers()};
  return {.constant = in_si(formula.at(std::vector<Vec3>(1), 0)).front()};
}

}  // namespace

std::string Entry::text() const {
  if (node_->kind == Node::Kind::empty) fail("there is no value. Give one, or remove the key.");
  if (node_->kind != Node::Kind::scalar) fail("this must be a single value, not a list or a map.");
  return node_->text;
}

std::string Entry::formula(const Options& columns) const {
  const std::string written = text();
  try {
    return context_->parameters.expanded(written, columns);
  } catch (const InputError& error) {
    fail(error.what());
  }
}

int Entry::choice(const Options& options) const {
  // YAML also spells truth values with capitals.
  const std::string word = is_among("false", options) ? lower_case(text()) : text();
  if (!is_among(word, options)) fail(fmt::format("`{}` is unknown. {}", word, suggest(word, options)));
  return static_cast<int>(std::find(options.begin(), options.end(), word) - options.begin());
}

Index Entry::integer() const { return static_cast<Index>(number()); }

std::optional<Index> Entry::steps() const {
  // A parameter's name may end so too.
  static const std::regex ending("(^|[^A-Za-z_])steps?$");
  if (!std::regex_search(text(), ending)) return std::nullopt;
  Node count = *node_;
  count.text.erase(count.text.rfind("step"));
  return Entry(count, Rule::count(1, most_steps), *context_, path_).integer();
}

double Entry::number_of(Dimension dimension) const {
  return Entry(*node_, Rule::quantity(dimension), *context_, path_).number();
}

void Entry::check_range(double value) const {
  const double lowest = rule_->lowest;
  const double highest = rule_->highest;
  const bool is_count = rule_->kind == Rule::Kind::count;
  if (!std::isfinite(value)) fail(fmt::format("'{}' is not a finite number. Give one.", text()));
  if (rule_->dimension == Dimension::temperature && value <= absolute_zero)
    fail(fmt::format("'{}' is not above absolute zero. Check its unit.", text()));
  const bool is_in_range = (rule_->excludes_lowest ? value > lowest : value >= lowest) && value <= highest;
  if (is_in_range && (!is_count || value == std::floor(value))) return;
  fail(fmt::format("this must {}, not {}.",
                   is_count ? fmt::format("be a whole number from {:.0f} to {:.0f}", lowest, highest)
                   : highest < Rule::unbounded ? fmt::format("lie between {} and {}", lowest, highest)
                   : rule_->excludes_lowest    ? "be above zero"
                                               : "be zero or more",
                   text()));
}

Profile Entry::profile() const {
  const std::string written = plain_signs(text());
  const Dimension dimension = rule_->dimension;
  Quantity quantity;
  Profile result;
  try {
    quantity = context_->parameters.quantity_of(written, dimension);
  } catch (const InputError& error) {
    fail(error.what());
  }
  try {
    const bool time_runs = rule_->varies != Rule::Varies::in_space_at_start;
    result = profile_of({quantity.value, time_runs ? context_->controls : nullptr}, quantity.unit, time_runs);
  } catch (const InputError& error) {
    fail(fmt::format("cannot read '{}': {}. Give {}.", written, error.what(), describe(dimension)));
  }
  if (result.is_constant()) {
    check_range(result.constant);
    means(fmt::format("{:.14g}", result.constant));
  } else if (rule_->varies == Rule::Varies::never) {
    fail(fmt::format("this cannot vary from place to place or in time. Give {}.", describe(dimension)));
  } else if (rule_->varies == Rule::Varies::in_time && result.varies_in_space()) {
    fail("this holds for all of it, so a formula may use only `t`.");
  }
  return result;
}

Triple<Profile> Entry::vector_profile() const {
  const std::vector<Entry> all = items();
  return {all.front().profile(), all[all.size() / 2].profile(), all.back().profile()};
}

Vec3 Entry::vector() const {
  const auto [x, y, z] = vector_profile();
  const auto first = [](const Profile& each) { return each.at_times(std::array{0.0}).front(); };
  return {first(x), first(y), first(z)};
}

Vec3 Entry::direction() const {
  const Vec3 value = vector();
  if (!std::isnormal(length(value))) fail("this has no direction. Give one, such as [0, 0, 1].");
  return value;
}

std::filesystem::path Entry::file() const {
  if (text().empty()) fail("there is no path. Name a file.");
  const std::filesystem::path path =
      std::filesystem::absolute(node_->from_command_line ? "." : context_->folder) / text();
  std::error_code unreachable;
  const std::filesystem::path parent = std::filesystem::canonical(path.parent_path(), unreachable);
  node_->text = (unreachable ? path.lexically_normal() : parent / path.filename()).string();
  return node_->text;
}

}  // namespace lbm
