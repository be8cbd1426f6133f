#include "io/case/entry.hpp"

#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/case/formula.hpp"

namespace lbm {
namespace {

bool lists(const Options& words, std::string_view word) {
  return std::count(words.begin(), words.end(), word) > 0;
}

/// Levenshtein's, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (std::tolower(letter) == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string suggest(std::string_view word, const Options& options) {
  const auto distance = [&](std::string_view option) {
    const bool is_part = word.size() > 3 && option.find(word) != std::string_view::npos;
    const bool is_shuffled = std::is_permutation(word.begin(), word.end(), option.begin(), option.end());
    return is_part || is_shuffled ? 1 : edit_distance(word, option);
  };
  const auto nearest = std::min_element(options.begin(), options.end(),
                                        [&](auto a, auto b) { return distance(a) < distance(b); });
  if (nearest != options.end() && distance(*nearest) <= (word.size() + 2) / 3) {
    return fmt::format("Did you mean `{}`?", *nearest);
  }
  return fmt::format("Use one of: {}.", fmt::join(options, ", "));
}

void Entry::fail(const std::string& message) const {
  throw InputError(fmt::format("{}: {}{}", node_->source, path_.empty() ? "" : path_ + ": ", message));
}

Entry Entry::child(Node& node, std::string_view name) const {
  return Entry(node, path_.empty() ? std::string(name) : fmt::format("{}.{}", path_, name));
}

void Entry::require_map() const {
  if (node_->kind == Node::Kind::empty) node_->kind = Node::Kind::map;
  if (node_->kind != Node::Kind::map)
    fail("this must be a map of `key: value` pairs, with a space after each colon.");
}

void Entry::allow(const Options& keys) const {
  for (const Entry& member : members()) {
    if (!lists(keys, member.key())) member.fail("unknown key. " + suggest(member.key(), keys));
  }
}

std::optional<Entry> Entry::find(std::string_view key) const {
  require_map();
  Node* node = node_->child(key);
  return node == nullptr ? std::nullopt : std::optional(child(*node, key));
}

Entry Entry::at(std::string_view key) const {
  const std::optional<Entry> entry = find(key);
  if (!entry) fail(fmt::format("`{}` is missing. Add it.", key));
  return *entry;
}

Entry Entry::get(std::string_view key, const std::string& fallback) const {
  if (!find(key)) {
    Node& added = node_->children.emplace_back(parse_value(fallback, node_->source));
    added.key = key;
    added.is_default = true;
  }
  return at(key);
}

Entry Entry::one_of(const Options& keys) const {
  std::vector<Entry> found = members();
  std::erase_if(found, [&](const Entry& member) { return !lists(keys, member.key()); });
  if (found.empty()) fail(fmt::format("one of `{}` is missing. Add it.", fmt::join(keys, "`, `")));
  if (found.size() > 1) {
    found[1].fail(
        fmt::format("this cannot stand beside `{}`. Remove one of the two (on the command line: "
                    "--set {}=null).",
                    found[0].key(), found[0].path_));
  }
  return found[0];
}

std::vector<Entry> Entry::members() const {
  require_map();
  std::vector<Entry> members;
  for (Node& node : node_->children) members.push_back(child(node, node.key));
  return members;
}

std::vector<Entry> Entry::items() const {
  if (node_->kind != Node::Kind::list) return {*this};
  std::vector<Entry> items;
  for (Node& node : node_->children) items.push_back(child(node, std::to_string(items.size())));
  return items;
}

std::string Entry::text() const {
  if (node_->kind == Node::Kind::empty) fail("there is no value. Give one, or remove the key.");
  if (node_->kind != Node::Kind::scalar) fail("this must be a single value, not a list or a map.");
  return node_->text;
}

int Entry::choice(const Options& options) const {
  const std::string word = text();
  if (!lists(options, word)) fail(fmt::format("`{}` is unknown. {}", word, suggest(word, options)));
  return static_cast<int>(std::find(options.begin(), options.end(), word) - options.begin());
}

Index Entry::integer(Index lowest, Index highest) const {
  const double value = number(Dimension::none);
  if (value != std::floor(value) || value < static_cast<double>(lowest) ||
      value > static_cast<double>(highest)) {
    fail(fmt::format("this must be a whole number from {} to {}, not {}.", lowest, highest, text()));
  }
  return static_cast<Index>(value);
}

std::optional<Index> Entry::count_of(const std::string& noun, Index highest) const {
  if (!text().ends_with(noun) && !text().ends_with(noun + "s")) return std::nullopt;
  Node count = *node_;
  count.text.erase(count.text.rfind(noun));
  return Entry(count, path_).integer(1, highest);
}

double Entry::number(Dimension dimension) const {
  const Profile value = profile(dimension, Time::running);
  if (!value.is_constant())
    fail(fmt::format("this cannot vary from place to place or in time. Give {}.", describe(dimension)));
  return value.constant;
}

double Entry::positive(Dimension dimension) const {
  const double value = number(dimension);
  if (value <= 0) fail(fmt::format("this must be above zero, not {}.", text()));
  return value;
}

double Entry::not_negative(Dimension dimension) const {
  const double value = number(dimension);
  if (value < 0) fail(fmt::format("this must be zero or more, not {}.", text()));
  return value;
}

double Entry::between(double lowest, double highest) const {
  const double value = number(Dimension::none);
  if (value < lowest || value > highest)
    fail(fmt::format("this must lie between {} and {}, not {}.", lowest, highest, text()));
  return value;
}

Triple<Entry> Entry::components() const {
  const std::vector<Entry> all = items();
  if (node_->kind == Node::Kind::map)
    fail("this must be a list of three values. Give it whole, as in [1, 0, 0].");
  if (all.size() != 3) {
    fail(
        fmt::format("this must be a list of three values, as in [1, 0, 0], and it has {}.{}", all.size(),
                    all.size() > 3 ? " Decimals take a point, and a formula with commas needs quotes." : ""));
  }
  return {all[0], all[1], all[2]};
}

Vec3 Entry::vector(Dimension dimension) const {
  const auto [x, y, z] = components();
  return {x.number(dimension), y.number(dimension), z.number(dimension)};
}

Vec3 Entry::direction() const {
  const Vec3 value = vector(Dimension::none);
  if (!std::isnormal(length(value))) fail("this has no direction. Give one, such as [0, 0, 1].");
  return value;
}

Profile Entry::profile(Dimension dimension, Time time) const {
  const std::string written = text();
  Quantity quantity;
  try {
    quantity = split_unit(written, dimension);
  } catch (const InputError& error) {
    fail(error.what());
  }
  const Formula formula = [&] {
    try {
      return Formula(quantity.value);
    } catch (const InputError& error) {
      fail(fmt::format("cannot read '{}': {}. Give {}.", written, error.what(), describe(dimension)));
    }
  }();
  const auto in_si = [unit = quantity.unit](std::vector<double> values) {
    for (double& value : values) value = unit.factor * value + unit.offset;
    return values;
  };
  const bool varies_in_time = formula.varies_in_time() && time == Time::running;
  if (formula.varies_in_space() && varies_in_time) {
    return {.moving = [=](std::span<const Vec3> points, double t) { return in_si(formula.at(points, t)); }};
  }
  if (formula.varies_in_space())
    return {.function = [=](std::span<const Vec3> points) { return in_si(formula.at(points, 0)); }};
  if (varies_in_time)
    return {.course = [=](std::span<const double> times) { return in_si(formula.at_times(times)); }};
  const double constant = in_si(formula.at(std::vector<Vec3>(1), 0)).front();
  if (!std::isfinite(constant)) fail(fmt::format("'{}' is not a finite number. Give one.", written));
  if (dimension == Dimension::temperature && constant <= absolute_zero)
    fail(fmt::format("'{}' is not above absolute zero. Check its unit.", written));
  means(fmt::format("{:.14g}", constant));
  return {.constant = constant};
}

Triple<Profile> Entry::vector_profile(Dimension dimension, Time time) const {
  const auto [x, y, z] = components();
  return {x.profile(dimension, time), y.profile(dimension, time), z.profile(dimension, time)};
}

std::filesystem::path Entry::file(const std::filesystem::path& folder) const {
  if (text().empty()) fail("there is no path. Name a file.");
  const std::filesystem::path path =
      std::filesystem::absolute(node_->from_command_line ? "." : folder) / text();
  std::error_code unreachable;
  const std::filesystem::path parent = std::filesystem::canonical(path.parent_path(), unreachable);
  node_->text = (unreachable ? path.lexically_normal() : parent / path.filename()).string();
  return node_->text;
}

}  // namespace lbm
