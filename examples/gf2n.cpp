// Shares a secret among five people so that any three can recover it, in GF(2^128).
#include <exception>
#include <iostream>
#include <kerngauge/kerngauge.hpp>

namespace kg = kerngauge;

int main() try {
  const kg::GF2n field(128);  // On the best GPU, else the CPU.

  // The secret is a polynomial's constant term. In earnest, the other two must be random.
  const kg::GF2nArray polynomial =
      field.from_hex({"5ec2e7", "9e3779b97f4a7c15", "243f6a8885a308d3"});
  const kg::GF2nArray people = field({1, 2, 3, 4, 5});
  const kg::GF2nArray shares = polynomial.evaluate(people);

  // The last three people meet, and weigh their shares as Lagrange would.
  const kg::GF2nArray own = field({3, 4, 5});
  const kg::GF2nArray next = field({4, 5, 3});
  const kg::GF2nArray last = field({5, 3, 4});
  const kg::GF2nArray weights = next * last / ((own - next) * (own - last));
  const kg::Polynomial secret = shares.part(2, 3).dot(weights).at(0);

  std::cout << field.name() << ": the secret is " << secret.hex() << '\n';
  return secret == polynomial.at(0) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
