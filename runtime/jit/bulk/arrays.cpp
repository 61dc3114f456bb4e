// The loops of strings and of `Arrays`.

#include <immintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/jit/bulk/attempts.hpp"

namespace heddle::runtime::jit::bulk {
namespace {

int64_t result(int32_t value) { return static_cast<uint32_t>(value); }

constexpr int32_t kWordSize = sizeof(uint64_t);

/// The place of the first byte that differs, or `size`.
HEDDLE_VECTORISED size_t common_prefix(const uint8_t* a, const uint8_t* b, size_t size) {
  size_t done = 0;
  for (; done + sizeof(__m256i) <= size; done += sizeof(__m256i)) {
    const __m256i same = _mm256_cmpeq_epi8(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(a + done)),
                                           _mm256_loadu_si256(reinterpret_cast<const __m256i*>(b + done)));
    if (const uint32_t differing = ~_mm256_movemask_epi8(same)) return done + std::countr_zero(differing);
  }
  for (; done + kWordSize <= size; done += kWordSize) {
    if (const uint64_t differing = word_at(a + done) ^ word_at(b + done)) return done + std::countr_zero(differing) / 8;
  }
  while (done < size && a[done] == b[done]) done++;
  return done;
}

int64_t copy(Ref source, int32_t from, Ref target, int32_t to, int32_t count) {
  return try_copy_array(source.get(), from, target.get(), to, count) ? 0 : kDeclined;
}

int64_t mismatch(Ref a, int64_t a_offset, Ref b, int64_t b_offset, int32_t count, int32_t element_shift) {
  const int64_t size = int64_t{count} << element_shift;
  if (size < 0 || size > kMostBytes) return kDeclined;
  const auto at = [](Ref base, int64_t offset) {
    return reinterpret_cast<const uint8_t*>(reinterpret_cast<uintptr_t>(base.get()) + offset);
  };
  const auto same = static_cast<int64_t>(common_prefix(at(a, a_offset), at(b, b_offset), size));
  return result(same < size ? static_cast<int32_t>(same >> element_shift) : ~0);
}

int64_t equal_bytes(Ref a, Ref b) {
  const int32_t size = length_of(a);
  if (!a || !b) return kDeclined;
  if (size != length_of(b)) return 0;
  const auto* x = elements<uint8_t>(a, 0, size);
  const auto* y = elements<uint8_t>(b, 0, size);
  if (x == nullptr) return kDeclined;
  if (size > 2 * kWordSize) return std::memcmp(x, y, size) == 0 ? 1 : 0;
  if (size == 0) return 1;
  // An array is padded to whole words.
  const int32_t last = (size - 1) & -kWordSize;
  const uint64_t in_last = (word_at(x + last) ^ word_at(y + last)) << 8 * (last + kWordSize - size);
  return in_last == 0 && (last == 0 || word_at(x) == word_at(y)) ? 1 : 0;
}

int64_t compare_latin1(Ref a, Ref b) {
  const int32_t size = std::min(length_of(a), length_of(b));
  const auto* x = elements<uint8_t>(a, 0, size);
  const auto* y = elements<uint8_t>(b, 0, size);
  if (x == nullptr) return kDeclined;
  const auto same = static_cast<int32_t>(common_prefix(x, y, size));
  return result(same < size ? x[same] - y[same] : length_of(a) - length_of(b));
}

/// Looks no further than the limit allows, and declines only if that was not far enough.
template <typename Search>
int64_t find_in(Ref text, int32_t from, int32_t end, Search search) {
  const int64_t count = std::min<int64_t>(int64_t{end} - from, kMostBytes);
  const auto* start = elements<uint8_t>(text, from, count);
  if (start == nullptr) return kDeclined;
  const auto* found = static_cast<const uint8_t*>(search(start, count));
  return found != nullptr ? from + (found - start) : from + count == end ? result(-1) : kDeclined;
}

int64_t find_latin1_before(Ref text, int32_t wanted, int32_t from, int32_t end) {
  if (wanted < 0 || wanted > UINT8_MAX) return result(-1);
  return find_in(text, from, end,
                 [&](const uint8_t* start, size_t count) { return std::memchr(start, wanted, count); });
}

int64_t find_latin1(Ref text, int32_t wanted, int32_t from) {
  return find_latin1_before(text, wanted, from, length_of(text));
}

/// Compares in full only where the pattern's two ends match. `memmem` first builds a table, which only a long pattern
/// repays.
const void* find_bytes(const uint8_t* text, size_t count, const uint8_t* pattern, size_t size) {
  if (size > sizeof(__m256i)) return memmem(text, count, pattern, size);
  constexpr ptrdiff_t kLanes = sizeof(__m128i);
  static_assert(Array::kDataOffset >= kLanes);
  const size_t last = size - 1;
  const auto starts = static_cast<ptrdiff_t>(count - last);
  const auto matches = [&](ptrdiff_t at, size_t index) {
    return _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(text + at + index)),
                          _mm_set1_epi8(static_cast<char>(pattern[index])));
  };
  for (ptrdiff_t done = 0; done < starts; done += kLanes) {
    // The last vector ends with the text, and so may start in the array's header.
    const ptrdiff_t at = std::min(done, starts - kLanes);
    uint32_t places = _mm_movemask_epi8(_mm_and_si128(matches(at, 0), matches(at, last)));
    for (places >>= done - at; places != 0; places &= places - 1) {
      const uint8_t* place = text + done + std::countr_zero(places);
      if (size <= 2 || common_prefix(place, pattern, last) == last) return place;
    }
  }
  return nullptr;
}

int64_t find_latin1_string(Ref text, int32_t end, Ref wanted, int32_t size, int32_t from) {
  const auto* pattern = elements<uint8_t>(wanted, 0, size);
  if (pattern == nullptr || size == 0) return kDeclined;
  return find_in(text, from, end,
                 [&](const uint8_t* start, size_t count) { return find_bytes(start, count, pattern, size); });
}

/// `Stride` is how many of the target's elements a char takes.
template <int Stride>
HEDDLE_VECTORISED int64_t inflate(Ref source, int32_t from, Ref target, int32_t to, int32_t count) {
  const uint8_t* __restrict bytes = elements<uint8_t>(source, from, count);
  char16_t* __restrict chars = elements<char16_t>(target, to, count, Stride);
  if (bytes == nullptr || chars == nullptr || source == target) return kDeclined;
  for (int32_t i = 0; i < count; i++) chars[i] = bytes[i];
  return 0;
}

template <typename T>
HEDDLE_VECTORISED T all_bits(const T* values, int32_t count) {
  T bits = 0;
  for (int32_t i = 0; i < count; i++) bits |= values[i];
  return bits;
}

/// The chars of a string that are two bytes each.
int64_t copy_chars(Ref source, int32_t from, int32_t end, Ref target, int32_t to) {
  const int64_t count = int64_t{end} - from;
  const auto* in = elements<char16_t>(source, from, count, sizeof(char16_t));
  auto* out = elements<char16_t>(target, to, count);
  if (in == nullptr || out == nullptr) return kDeclined;
  std::memcpy(out, in, count * sizeof(char16_t));
  return 0;
}

HEDDLE_VECTORISED int64_t find_char_before(Ref text, int32_t wanted, int32_t from, int32_t end) {
  const auto* chars = elements<char16_t>(text, from, int64_t{end} - from, sizeof(char16_t));
  if (chars == nullptr || wanted != static_cast<char16_t>(wanted)) return kDeclined;
  constexpr int32_t kLanes = sizeof(__m256i) / sizeof(char16_t);
  int32_t done = 0;
  for (; done + kLanes <= end - from; done += kLanes) {
    const __m256i same = _mm256_cmpeq_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(chars + done)),
                                            _mm256_set1_epi16(static_cast<int16_t>(wanted)));
    if (const uint32_t found = _mm256_movemask_epi8(same)) return from + done + std::countr_zero(found) / 2;
  }
  while (done < end - from && chars[done] != wanted) done++;
  return result(done < end - from ? from + done : -1);
}

/// The JDKs differ in what they return for text that does not fit, so that is left to them.
HEDDLE_VECTORISED int64_t compress_chars(Ref source, int32_t from, Ref target, int32_t to, int32_t count) {
  const char16_t* __restrict chars = elements<char16_t>(source, from, count);
  uint8_t* __restrict bytes = elements<uint8_t>(target, to, count);
  if (chars == nullptr || bytes == nullptr || all_bits(chars, count) > UINT8_MAX) return kDeclined;
  for (int32_t i = 0; i < count; i++) bytes[i] = static_cast<uint8_t>(chars[i]);
  return count;
}

int64_t has_negatives(Ref array, int32_t from, int32_t count) {
  const auto* bytes = elements<uint8_t>(array, from, count);
  return bytes != nullptr ? all_bits(bytes, count) >> 7 : kDeclined;
}

int64_t count_positives(Ref array, int32_t from, int32_t count) {
  return has_negatives(array, from, count) == 0 ? count : kDeclined;
}

/// Java's polynomial hash, in lanes that each take every `kLanes`-th element.
template <typename T>
HEDDLE_VECTORISED int64_t hash_range(Ref array, int32_t from, int32_t count, uint32_t hash) {
  const T* values = elements<T>(array, from, count);
  if (values == nullptr) return kDeclined;
  constexpr int32_t kLanes = 32;
  int32_t done = 0;
  if (count >= 2 * kLanes) {
    constexpr uint32_t kStride = [] {
      uint32_t power = 1;
      for (int i = 0; i < kLanes; i++) power *= 31;
      return power;
    }();
    uint32_t lanes[kLanes] = {};
    lanes[kLanes - 1] = hash;
    for (; done + kLanes <= count; done += kLanes) {
      for (int32_t i = 0; i < kLanes; i++) lanes[i] = lanes[i] * kStride + static_cast<uint32_t>(values[done + i]);
    }
    hash = 0;
    for (const uint32_t lane : lanes) hash = hash * 31 + lane;
  }
  for (; done + 4 <= count; done += 4) {
    const auto at = [&](int32_t i) { return static_cast<uint32_t>(values[done + i]); };
    hash = hash * (31 * 31 * 31 * 31) + settled((at(0) * 31 + at(1)) * (31 * 31) + (at(2) * 31 + at(3)));
  }
  for (; done < count; done++) hash = hash * 31 + static_cast<uint32_t>(values[done]);
  return hash;
}

template <typename T, uint32_t Initial>
int64_t hash_all(Ref array) {
  return hash_range<T>(array, 0, length_of(array), Initial);
}

template <typename T>
HEDDLE_VECTORISED int64_t fill_range(Ref array, int32_t from, int32_t end, T value) {
  T* values = elements<T>(array, from, int64_t{end} - from);
  if (values == nullptr) return kDeclined;
  for (int32_t i = 0; i < end - from; i++) values[i] = value;
  return 0;
}

template <typename T>
int64_t fill_all(Ref array, T value) {
  return fill_range(array, 0, length_of(array), value);
}

constexpr std::string_view kLatin1 = "java/lang/StringLatin1";
constexpr std::string_view kUtf16 = "java/lang/StringUTF16";
constexpr std::string_view kArrays = "java/util/Arrays";

}  // namespace

std::span<const BulkOperation> arrays() {
  static const BulkOperation kOperations[] = {
      {"java/lang/System", "arraycopy", "", address(copy), true},
      {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "", address(mismatch), false},
      {kLatin1, "equals", "([B[B)", address(equal_bytes), false},
      {kLatin1, "compareTo", "([B[B)", address(compare_latin1), false},
      {kLatin1, "indexOfChar", "([BIII)", address(find_latin1_before), false},
      {kLatin1, "indexOfChar", "([BII)", address(find_latin1), false},
      {kLatin1, "indexOf", "([BI[BII)", address(find_latin1_string), false},
      {kLatin1, "inflate", "([BI[CII)", address(inflate<1>), true},
      {kLatin1, "inflate", "([BI[BII)", address(inflate<2>), true},
      {kLatin1, "hashCode", "([B)", address(hash_all<uint8_t, 0>), false},
      {kUtf16, "getChars", "([BII[CI)", address(copy_chars), true},
      {kUtf16, "indexOfChar", "([BIII)", address(find_char_before), false},
      {kUtf16, "compress", "([CI[BII)", address(compress_chars), true},
      {"java/lang/StringCoding", "hasNegatives", "([BII)", address(has_negatives), false},
      {"java/lang/StringCoding", "countPositives", "([BII)", address(count_positives), false},
      {kArrays, "hashCode", "([B)", address(hash_all<int8_t, 1>), false},
      {kArrays, "hashCode", "([C)", address(hash_all<char16_t, 1>), false},
      {kArrays, "hashCode", "([I)", address(hash_all<int32_t, 1>), false},
      {kArrays, "fill", "([BB)", address(fill_all<uint8_t>), true},
      {kArrays, "fill", "([CC)", address(fill_all<uint16_t>), true},
      {kArrays, "fill", "([SS)", address(fill_all<uint16_t>), true},
      {kArrays, "fill", "([II)", address(fill_all<uint32_t>), true},
      {kArrays, "fill", "([FF)", address(fill_all<uint32_t>), true},
      {kArrays, "fill", "([JJ)", address(fill_all<uint64_t>), true},
      {kArrays, "fill", "([DD)", address(fill_all<uint64_t>), true},
      {kArrays, "fill", "([BIIB)", address(fill_range<uint8_t>), true},
      {kArrays, "fill", "([CIIC)", address(fill_range<uint16_t>), true},
      {kArrays, "fill", "([IIII)", address(fill_range<uint32_t>), true},
      {kArrays, "fill", "([JIIJ)", address(fill_range<uint64_t>), true},
  };
  return kOperations;
}

}  // namespace heddle::runtime::jit::bulk
