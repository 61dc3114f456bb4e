// Runs Java code inside a C++ program, and lets it call back. The argument is the folder that holds Primes.class.

#include <cstdio>

#include "src/embedding/vm.hpp"

namespace {

bool is_prime(int number) {
  for (int divisor = 2; divisor <= number / divisor; divisor++) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    heddle::embedding::Vm vm({std::string("-Djava.class.path=") + (argc > 1 ? argv[1] : "."), "--workers=2"});
    vm.define<is_prime>("Primes", "isPrime");
    std::puts(vm.call<std::string>("Primes", "count", 10000).c_str());
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
