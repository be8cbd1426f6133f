// muparser reads `a < b < c` as `(a < b) < c`, which compares c with 0 or 1.
#pragma once

#include <string>
#include <string_view>

namespace lbm {

/// The name under which a parser must know `chain_holds`.
inline constexpr const char* chain_function = "_chain";

/// Turns each chain of comparisons in a valid formula into a call of `chain_function`. Throws an InputError
/// for a chain that people read in different ways.
std::string with_chains_as_calls(std::string_view formula);

/// Takes the operands, and between them the numbers of their comparisons. Gives 1 if all hold, and else 0.
double chain_holds(const double* arguments, int count);

}  // namespace lbm
