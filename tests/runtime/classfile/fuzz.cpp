// The libFuzzer entry point. The script beside this file builds and runs it.

#include "tests/runtime/classfile/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  heddle::classfile::exercise({data, size});
  return 0;
}
