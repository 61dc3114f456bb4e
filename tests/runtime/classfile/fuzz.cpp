// The libFuzzer entry point. The script beside this file builds and runs it.

#include "runtime/classfile/edit/byte_writer.hpp"
#include "tests/runtime/classfile/exercise.hpp"
#include "tests/runtime/classfile/round_trip.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace heddle::classfile;
  const Bytes input(data, size);
  if (!as_text(input).starts_with("\xca\xfe")) {
    exercise_text(as_text(input));
  } else if (exercise(input) != Outcome::Malformed) {
    exercise_round_trips(input);
  }
  return 0;
}
