#include "solver/ranks/failure.hpp"

#include <filesystem>
#include <iostream>

#include "kernels/base/errors.hpp"

namespace lbm {

Failure Failure::current() {
  try {
    throw;
  } catch (const InputError& error) {
    return {Kind::input, error.what()};
  } catch (const ResourceError& error) {
    return {Kind::resources, error.what()};
  } catch (const std::filesystem::filesystem_error& error) {
    return {Kind::resources, error.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::resources, "The host ran out of memory. Take larger cells, or free some."};
  } catch (const DivergenceError& error) {
    return {Kind::divergence, error.what()};
  } catch (const std::exception& error) {
    return {Kind::internal, error.what()};
  }
}

void Failure::print() const {
  std::cerr << (kind == Kind::internal ? "Internal fault in lbm: " : "Error: ") + message + "\n";
}

void Failure::raise() const {
  if (kind == Kind::input) throw InputError(message);
  if (kind == Kind::resources) throw ResourceError(message);
  if (kind == Kind::divergence) throw DivergenceError(message);
  throw std::runtime_error(message);
}

}  // namespace lbm
