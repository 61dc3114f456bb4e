// What a seeded run replaces, so that nothing of the machine reaches the program through the library.

#include <algorithm>

#include "runtime/classes/loading.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/seeded/tracker.hpp"

namespace heddle::runtime {
namespace {

/// Enough for the library to use its parallel code.
constexpr int32_t kSeededProcessors = 4;

void fill(Array* bytes) {
  std::generate_n(bytes->data<uint8_t>(), bytes->length, [] { return static_cast<uint8_t>(tracker().next_random()); });
}

}  // namespace

void add_seeded_natives() {
  add_natives("java/lang/Runtime",
              {leaf<[](Object* /*runtime*/) { return kSeededProcessors; }>("availableProcessors")});
  // The usual one yields or not by the real clock.
  add_natives("java/lang/Thread", {nothing("onSpinWait")});
  add_natives("sun/security/provider/SeedGenerator", {leaf<fill>("generateSeed"), native<[](Thread& thread) {
                                                        Array* bytes =
                                                            new_array_of(thread, primitive_class(BasicType::Byte), 20);
                                                        fill(bytes);
                                                        return bytes;
                                                      }>("getSystemEntropy")});
  add_natives("sun/security/provider/NativePRNG$RandomIO",
              {leaf<[](Object* /*device*/, Array* bytes) { fill(bytes); }>("readFully")});
}

}  // namespace heddle::runtime
