#include "io/case/formula.hpp"

#include <numbers>

#include <muParser.h>

#include "kernels/errors.hpp"

namespace lbm {
namespace {

/// A parser keeps its variables and its stack to itself, so each thread needs its own.
struct Evaluator {
  Vec3 point{};
  double time = 0;
  mu::Parser parser;

  explicit Evaluator(const std::string& text) {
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
    parser.SetExpr(text);
  }
};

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

Formula::Formula(std::string text) : text_(std::move(text)) {
  std::replace(text_.begin(), text_.end(), '\n', ' ');
  if (assigns(text_)) throw InputError("a single `=` has no meaning; compare with `==`");
  try {
    const Evaluator evaluator(text_);
    evaluator.parser.Eval();
    if (evaluator.parser.GetNumResults() != 1) throw InputError("decimals take a point, not a comma");
    const auto& used = evaluator.parser.GetUsedVar();
    varies_in_time_ = used.count("t") > 0;
    varies_in_space_ = used.size() > used.count("t");
  } catch (const mu::Parser::exception_type& error) {
    const std::string token = error.GetToken().substr(0, error.GetToken().find_last_not_of(' ') + 1);
    throw InputError(error.GetCode() == mu::ecUNASSIGNABLE_TOKEN ? "'" + token + "' is unknown"
                                                                 : error.GetMsg());
  }
}

std::vector<double> Formula::at(std::span<const Vec3> points, double time) const {
  Evaluator evaluator(text_);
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
  Evaluator evaluator(text_);
  std::vector<double> values;
  for (const double time : times) {
    evaluator.time = time;
    values.push_back(evaluator.parser.Eval());
  }
  return values;
}

}  // namespace lbm
