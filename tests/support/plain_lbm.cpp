#include "tests/support/plain_lbm.hpp"

#include <cmath>

namespace plain {
namespace {

/// A polynomial in three variables, cut off above the second power of each.
using Series = std::array<double, 27>;

constexpr int at(int a, int b, int c) { return a + 3 * b + 9 * c; }
constexpr std::array<int, 3> digits(int i) { return {i % 3, i / 3 % 3, i / 9}; }

double factorials(int i) {
  double product = 1;
  for (const int power : digits(i)) product *= power == 2 ? 2 : 1;
  return product;
}

Series times(const Series& p, const Series& q) {
  Series product{};
  for (int i = 0; i < 27; ++i) {
    for (int j = 0; j < 27; ++j) {
      const auto a = digits(i);
      const auto b = digits(j);
      if (a[0] + b[0] < 3 && a[1] + b[1] < 3 && a[2] + b[2] < 3) product[i + j] += p[i] * q[j];
    }
  }
  return product;
}

/// The sum of coefficient(n) x^n from n = 1, where x is given by its derivatives at 0 and lacks entry 0.
template <class Coefficient>
Series apply_series(Series x, Coefficient coefficient) {
  x[0] = 0;
  for (int i = 0; i < 27; ++i) x[i] /= factorials(i);
  Series sum{};
  Series power = x;
  for (int n = 1; n <= 6; ++n) {
    for (int i = 0; i < 27; ++i) sum[i] += coefficient(n) * power[i] * factorials(i);
    power = times(power, x);
  }
  return sum;
}

/// Entry 0 is the density.
Series cumulants_of(const Populations& f) {
  Series moments{};
  for (int m = 0; m < 27; ++m) {
    for (int i = 0; i < 27; ++i) {
      double term = f[i];
      for (int axis = 0; axis < 3; ++axis) term *= std::pow(digits(i)[axis] - 1, digits(m)[axis]);
      moments[m] += term;
    }
  }
  const double density = moments[0];
  for (double& moment : moments) moment /= density;
  Series cumulants = apply_series(moments, [](int n) { return (n % 2 == 1 ? 1.0 : -1.0) / n; });
  cumulants[0] = density;
  return cumulants;
}

Populations populations_of(const Series& cumulants) {
  Series moments = apply_series(cumulants, [](int n) { return 1 / std::tgamma(n + 1); });
  moments[0] = 1;
  // The Lagrange polynomials of the nodes -1, 0 and 1.
  constexpr std::array<Vector, 3> lagrange{{{0, -0.5, 0.5}, {1, 0, -1}, {0, 0.5, 0.5}}};
  Populations f{};
  for (int i = 0; i < 27; ++i) {
    for (int m = 0; m < 27; ++m) {
      double term = cumulants[0] * moments[m];
      for (int axis = 0; axis < 3; ++axis) term *= lagrange[digits(i)[axis]][digits(m)[axis]];
      f[i] += term;
    }
  }
  return f;
}

double limited(double cumulant, double rate) {
  return cumulant * (1 - (rate + (1 - rate) * std::abs(cumulant) / (0.01 + std::abs(cumulant))));
}

void relax_higher_orders(const Series& c, double w, const Vector& strain, Series& post) {
  const double w3 = 8 * (w - 2) * (1 + 2 * w) / (7 * w * w - 14 * w - 8);
  const double w4 = 8 * (w - 2) * (4 * w - 7) / (9 * w * w - 50 * w + 56);
  const double w5 = 24 * (w - 2) * (3 * w * w - 7 * w - 2) / (29 * w * w * w - 130 * w * w + 152 * w + 48);
  for (const auto& [p, q] :
       {std::pair{at(1, 2, 0), at(1, 0, 2)}, {at(2, 1, 0), at(0, 1, 2)}, {at(2, 0, 1), at(0, 2, 1)}}) {
    post[p] = (limited(c[p] + c[q], w3) + limited(c[p] - c[q], w4)) / 2;
    post[q] = (limited(c[p] + c[q], w3) - limited(c[p] - c[q], w4)) / 2;
  }
  post[at(1, 1, 1)] = limited(c[at(1, 1, 1)], w5);

  const double a = -2.0 / 3 * (1 / w - 0.5) * (4 + 2 * w - 3 * w * w) / (2 - 7 * w + 5 * w * w);
  const double b = -1.0 / 3 * (1 / w - 0.5) * (4 + 28 * w - 14 * w * w) / (6 - 21 * w + 15 * w * w);
  post[at(2, 2, 0)] = a * (strain[0] + strain[1]);
  post[at(2, 0, 2)] = a * (strain[0] + strain[2]);
  post[at(0, 2, 2)] = a * (strain[1] + strain[2]);
  post[at(2, 1, 1)] = b * -3 * w * c[at(0, 1, 1)];
  post[at(1, 2, 1)] = b * -3 * w * c[at(1, 0, 1)];
  post[at(1, 1, 2)] = b * -3 * w * c[at(1, 1, 0)];
}

}  // namespace

Populations equilibrium(double density, const Vector& velocity) {
  Series cumulants{density};
  cumulants[at(1, 0, 0)] = velocity[0];
  cumulants[at(0, 1, 0)] = velocity[1];
  cumulants[at(0, 0, 1)] = velocity[2];
  cumulants[at(2, 0, 0)] = cumulants[at(0, 2, 0)] = cumulants[at(0, 0, 2)] = 1.0 / 3;
  return populations_of(cumulants);
}

Populations up_to_third_order(const Populations& f) {
  Series cumulants = cumulants_of(f);
  for (int i = 0; i < 27; ++i) {
    if (digits(i)[0] + digits(i)[1] + digits(i)[2] > 3) cumulants[i] = 0;
  }
  return populations_of(cumulants);
}

Populations collide(const Populations& f, double viscosity, const Vector& acceleration) {
  const double w = 1 / (3 * viscosity + 0.5);
  const Series c = cumulants_of(f);
  const double xx = c[at(2, 0, 0)];
  const double yy = c[at(0, 2, 0)];
  const double zz = c[at(0, 0, 2)];
  const double dudx = -w / 2 * (2 * xx - yy - zz) - (xx + yy + zz - 1) / 2;
  const Vector strain{dudx, dudx + 1.5 * w * (xx - yy), dudx + 1.5 * w * (xx - zz)};

  Series post{c[0]};
  Vector error;
  for (const auto& [axis, entry] : {std::pair{0, at(1, 0, 0)}, {1, at(0, 1, 0)}, {2, at(0, 0, 1)}}) {
    post[entry] = c[entry] + acceleration[axis];
    error[axis] = std::pow(c[entry] + acceleration[axis] / 2, 2) * strain[axis];
  }
  const double xx_yy = (1 - w) * (xx - yy) - 3 * (1 - w / 2) * (error[0] - error[1]);
  const double xx_zz = (1 - w) * (xx - zz) - 3 * (1 - w / 2) * (error[0] - error[2]);
  const double trace = 1 - 1.5 * (error[0] + error[1] + error[2]);
  post[at(2, 0, 0)] = (trace + xx_yy + xx_zz) / 3;
  post[at(0, 2, 0)] = post[at(2, 0, 0)] - xx_yy;
  post[at(0, 0, 2)] = post[at(2, 0, 0)] - xx_zz;
  for (const int shear : {at(1, 1, 0), at(1, 0, 1), at(0, 1, 1)}) post[shear] = (1 - w) * c[shear];
  if (w >= 1.75) relax_higher_orders(c, w, strain, post);
  return populations_of(post);
}

void Box::step(double viscosity, const Vector& acceleration) {
  std::vector<Populations> next(f.size());
  for (int n = 0; n < std::ssize(f); ++n) {
    const Populations post = collide(f[n], viscosity, acceleration);
    for (int i = 0; i < 27; ++i) {
      std::array<int, 3> place{n % cells[0], n / cells[0] % cells[1], n / cells[0] / cells[1]};
      std::array<int, 3> velocity = digits(i);
      for (int axis = 0; axis < 3; ++axis) {
        const int target = place[axis] + velocity[axis] - 1;
        if (mirrored[axis] && (target < 0 || target == cells[axis])) {
          velocity[axis] = 2 - velocity[axis];
        } else {
          place[axis] = (target + cells[axis]) % cells[axis];
        }
      }
      next[place[0] + cells[0] * (place[1] + cells[1] * place[2])]
          [at(velocity[0], velocity[1], velocity[2])] = post[i];
    }
  }
  f = next;
}

}  // namespace plain
