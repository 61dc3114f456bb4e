// JNI's critical access to arrays, which holds up no safepoint. A large array never moves, so native code is given the
// array itself. A small one is copied twice, once for the native code and once to tell afterwards which bytes it wrote:
// only those go back, so what others stored meanwhile survives, as it would with direct access.

#include <algorithm>
#include <atomic>
#include <cstring>

#include "runtime/execution/exceptions.hpp"
#include "runtime/jdk/jni/table.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime::jni {
namespace {

constexpr size_t kWordsPerPoll = 512;

bool stays_in_place(Handle array) { return gc::size_of(array.get()) >= gc::kLargeObjectSize; }

/// The elements are padded to whole words.
size_t word_count(Handle array) { return (gc::size_of(array.get()) - Array::kDataOffset) / sizeof(uint64_t); }

/// All ones in each byte of `bits` that is not zero.
uint64_t nonzero_bytes(uint64_t bits) {
  constexpr uint64_t kLowBits = 0x7f7f7f7f7f7f7f7f;
  return (((((bits & kLowBits) + kLowBits) | bits) & ~kLowBits) >> 7) * 0xff;
}

void store_changed_bytes(uint64_t& target, uint64_t before, uint64_t after) {
  const uint64_t changed = nonzero_bytes(before ^ after);
  for (uint64_t seen = before;
       !std::atomic_ref(target).compare_exchange_weak(seen, (seen & ~changed) | (after & changed));) {
  }
}

void* enter_critical(Env& env, Handle array, jboolean* is_copy) {
  const bool in_place = stays_in_place(require_non_null(env.thread, array));
  if (is_copy != nullptr) *is_copy = in_place ? JNI_FALSE : JNI_TRUE;
  if (in_place) return array.array()->data<std::byte>();
  const size_t words = word_count(array);
  auto* copy = new uint64_t[2 * words];
  std::memcpy(copy, array.array()->data<std::byte>(), words * sizeof(uint64_t));
  std::memcpy(copy + words, copy, words * sizeof(uint64_t));
  return copy;
}

/// As HotSpot never copies, code that runs there may write and then pass JNI_ABORT, and its writes count.
void leave_critical(Env& env, Handle array, void* elements, jint mode) {
  if (stays_in_place(array)) return;
  const size_t words = word_count(array);
  auto* copy = static_cast<uint64_t*>(elements);
  uint64_t* before = copy + words;
  for (size_t first = 0; first < words; first += kWordsPerPoll) {
    const size_t end = std::min(words, first + kWordsPerPoll);
    if (std::equal(copy + first, copy + end, before + first)) continue;
    threading::poll(env.thread);
    auto* target = array.array()->data<uint64_t>();
    for (size_t i = first; i < end; i++) {
      if (copy[i] != before[i]) store_changed_bytes(target[i], std::exchange(before[i], copy[i]), copy[i]);
    }
  }
  if (mode != JNI_COMMIT) delete[] copy;
}

}  // namespace

void add_critical_arrays(Table& table) {
  implement<enter_critical>(table.GetPrimitiveArrayCritical);
  implement<leave_critical>(table.ReleasePrimitiveArrayCritical);
}

}  // namespace heddle::runtime::jni
