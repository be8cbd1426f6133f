#include "io/case/formula.hpp"

#include <charconv>
#include <numbers>
#include <unordered_map>

#include <muParser.h>

#include "io/case/comparison_chains.hpp"
#include "io/text/encoding.hpp"
#include "io/text/scanner.hpp"
#include "kernels/base/errors.hpp"

namespace lbm {
namespace {

/// A parser keeps its variables and its stack to itself, so each thread needs its own.
struct Evaluator {
  Vec3 point{};
  double time = 0;
  std::vector<double> values;
  mu::Parser parser;

  Evaluator(const std::string& text, int value_count) : values(value_count) {
    for (int n = 0; n < value_count; ++n) parser.DefineVar(Formula::name_of_value(n), &values[n]);
    parser.DefineVar("x", point.data());
    parser.DefineVar("y", &point[1]);
    parser.DefineVar("z", &point[2]);
    parser.DefineVar("t", &time);
    parser.DefineConst("pi", std::numbers::pi);
    // muparser's own `log` has changed its base between releases.
    parser.DefineFun(
        "log", +[](double a) { return std::log(a); });
    parser.DefineFun(
        "pow", +[](double a, double b) { return std::pow(a, b); });
    parser.DefineFun(
        "floor", +[](double a) { return std::floor(a); });
    parser.DefineFun(
        "ceil", +[](double a) { return std::ceil(a); });
    parser.DefineFun(
        "erf", +[](double a) { return std::erf(a); });
    parser.DefineFun(chain_function, chain_holds);
    parser.SetExpr(text);
  }
};

/// A parser takes a thousand times as long to set up as to ask.
Evaluator& evaluator_of(const std::string& text, int value_count = 0) {
  thread_local std::unordered_map<std::string, Evaluator> made;
  return made.try_emplace(text, text, value_count).first->second;
}

/// Whether an `=` stands alone, which muparser would take as an assignment.
bool assigns(const std::string& text) {
  for (std::size_t at = text.find('='); at != std::string::npos; at = text.find('=', at + 1)) {
    const bool follows_comparison =
        at > 0 && std::string_view("<>!=").find(text[at - 1]) != std::string_view::npos;
    if (!follows_comparison && text[at + 1] != '=') return true;
  }
  return false;
}

}  // namespace

Formula::Formula(std::string text, int value_count) {
  // Most values are plain numbers, which need no parser.
  if (const std::optional<double> number = to_number(trimmed(text)); number && std::isfinite(*number)) {
    constant_ = number;
    return;
  }
  text_ = replaced(std::move(text),
                   {{"\n", " "}, {"**", "^"}, {"≤", "<="}, {"≥", ">="}, {"×", "*"}, {"·", "*"}, {"π", "pi"}});
  if (assigns(text_)) throw InputError("a single `=` has no meaning; compare with `==`, `<=` or `>=`");
  try {
    // The text as it was written comes first, so that an error's position counts in that.
    Evaluator evaluator(text_, value_count);
    evaluator.parser.Eval();
    text_ = with_chains_as_calls(text_);
    evaluator.parser.SetExpr(text_);
    const double value = evaluator.parser.Eval();
    if (evaluator.parser.GetNumResults() != 1) throw InputError("decimals take a point, not a comma");
    const auto& used = evaluator.parser.GetUsedVar();
    varies_in_time_ = used.count("t") > 0;
    varies_in_space_ = used.count("x") + used.count("y") + used.count("z") > 0;
    if (used.empty()) constant_ = value;
  } catch (const mu::Parser::exception_type& error) {
    const std::string token = error.GetToken().substr(0, error.GetToken().find_last_not_of(' ') + 1);
    throw InputError(error.GetCode() == mu::ecUNASSIGNABLE_TOKEN ? "'" + token + "' is unknown"
                                                                 : error.GetMsg());
  }
}

std::vector<double> Formula::numbers() const {
  std::vector<double> found;
  const char* const end = text_.data() + text_.size();
  for (const char* next = text_.data(); next < end; ++next) {
    if (std::isdigit(static_cast<unsigned char>(*next)) != 0 || *next == '.')
      next = std::from_chars(next, end, found.emplace_back()).ptr;
    if (next == end) break;
  }
  return found;
}

std::vector<double> Formula::at(std::span<const Vec3> points, double time,
                                std::span<const double> named) const {
  if (constant_) return std::vector(points.size(), *constant_);
  Evaluator& evaluator = evaluator_of(text_, static_cast<int>(named.size()));
  std::ranges::copy(named, evaluator.values.begin());
  evaluator.time = time;
  std::vector<double> values;
  values.reserve(points.size());
  for (const Vec3& point : points) {
    evaluator.point = point;
    values.push_back(evaluator.parser.Eval());
  }
  return values;
}

std::vector<double> Formula::at_times(std::span<const double> times) const {
  if (constant_) return std::vector(times.size(), *constant_);
  Evaluator& evaluator = evaluator_of(text_);
  std::vector<double> values;
  for (const double time : times) {
    evaluator.time = time;
    values.push_back(evaluator.parser.Eval());
  }
  return values;
}

double Formula::of_values(std::span<const double> values, double time) const {
  if (constant_) return *constant_;
  Evaluator& evaluator = evaluator_of(text_, static_cast<int>(values.size()));
  evaluator.time = time;
  std::ranges::copy(values, evaluator.values.begin());
  return evaluator.parser.Eval();
}

}  // namespace lbm
