// CRC-32, CRC-32C and Adler-32 with vector instructions, and with no JNI transition.

#include "runtime/jdk/natives/checksums.hpp"

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "runtime/execution/objects.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/scheduler.hpp"

#define HEDDLE_VECTORISED [[gnu::target("avx2,pclmul")]]

namespace heddle::runtime {
namespace {

using Update = uint32_t(uint32_t sum, const uint8_t* bytes, size_t size);

/// Polynomials are reflected: the highest bit is the constant, and the first bit of the input has the highest power.
constexpr uint32_t kCrc32 = 0xedb88320;
constexpr uint32_t kCrc32c = 0x82f63b78;

constexpr uint32_t times_power_of_x(uint32_t value, int power, uint32_t polynomial) {
  for (; power > 0; power--) value = value >> 1 ^ ((value & 1) != 0 ? polynomial : 0);
  return value;
}

uint64_t word_at(const uint8_t* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

uint32_t short_crc32(uint32_t crc, const uint8_t* bytes, size_t size) {
  // What a byte adds, by how many follow it.
  static constexpr auto kTables = [] {
    std::array<std::array<uint32_t, 256>, 8> tables{};
    for (size_t later = 0; later < tables.size(); later++) {
      for (uint32_t byte = 0; byte < 256; byte++)
        tables[later][byte] = times_power_of_x(later == 0 ? byte : tables[later - 1][byte], 8, kCrc32);
    }
    return tables;
  }();
  for (; size >= 8; size -= 8, bytes += 8) {
    const uint64_t word = word_at(bytes) ^ std::exchange(crc, 0);
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) crc ^= kTables[7 - i][word >> 8 * i & 0xff];
  }
  for (; size > 0; size--) crc = crc >> 8 ^ kTables[0][(crc ^ *bytes++) & 0xff];
  return crc;
}

HEDDLE_VECTORISED uint32_t short_crc32c(uint32_t crc, const uint8_t* bytes, size_t size) {
  for (; size >= 8; size -= 8, bytes += 8) crc = _mm_crc32_u64(crc, word_at(bytes));
  for (; size > 0; size--) crc = _mm_crc32_u8(crc, *bytes++);
  return crc;
}

HEDDLE_VECTORISED __m128i load(const uint8_t* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}

/// Adds to `later` what has the same effect there as `block` has `Bytes` earlier.
template <uint32_t Polynomial, int Bytes>
HEDDLE_VECTORISED __m128i fold(__m128i block, __m128i later) {
  // A carry-less product of reflected factors comes out multiplied by x.
  constexpr auto kFirst = static_cast<int32_t>(times_power_of_x(1U << 31, 8 * Bytes + 63, Polynomial));
  constexpr auto kSecond = static_cast<int32_t>(times_power_of_x(1U << 31, 8 * Bytes - 1, Polynomial));
  const __m128i factors = _mm_set_epi32(kSecond, 0, kFirst, 0);
  return _mm_xor_si128(_mm_xor_si128(_mm_clmulepi64_si128(block, factors, 0x00), later),
                       _mm_clmulepi64_si128(block, factors, 0x11));
}

/// Folds the input down to one block, in lanes that do not wait for each other.
template <uint32_t Polynomial, Update Short>
HEDDLE_VECTORISED uint32_t long_crc(uint32_t crc, const uint8_t* bytes, size_t size) {
  constexpr size_t kLanes = 4;
  constexpr size_t kStride = kLanes * sizeof(__m128i);
  if (size < kStride) return Short(crc, bytes, size);
  __m128i lanes[kLanes];
#pragma GCC unroll 4
  for (size_t i = 0; i < kLanes; i++) lanes[i] = load(bytes + i * sizeof(__m128i));
  lanes[0] = _mm_xor_si128(lanes[0], _mm_cvtsi32_si128(static_cast<int32_t>(crc)));
  size_t done = kStride;
  for (; done + kStride <= size; done += kStride) {
#pragma GCC unroll 4
    for (size_t i = 0; i < kLanes; i++)
      lanes[i] = fold<Polynomial, kStride>(lanes[i], load(bytes + done + i * sizeof(__m128i)));
  }
  __m128i block = lanes[0];
#pragma GCC unroll 4
  for (size_t i = 1; i < kLanes; i++) block = fold<Polynomial, sizeof block>(block, lanes[i]);
  return Short(Short(0, reinterpret_cast<const uint8_t*>(&block), sizeof block), bytes + done, size - done);
}

/// CRC32C does its own inverting.
uint32_t crc32(uint32_t crc, const uint8_t* bytes, size_t size) {
  return ~long_crc<kCrc32, short_crc32>(~crc, bytes, size);
}
constexpr Update* crc32c = long_crc<kCrc32c, short_crc32c>;

HEDDLE_VECTORISED uint64_t sum_of_lanes(__m256i vector) {
  std::array<uint32_t, 8> lanes{};
  std::memcpy(lanes.data(), &vector, sizeof vector);
  uint64_t sum = 0;
  for (const uint32_t lane : lanes) sum += lane;
  return sum;
}

/// No lane overflows within one chunk.
HEDDLE_VECTORISED uint32_t adler32(uint32_t adler, const uint8_t* bytes, size_t size) {
  constexpr uint32_t kModulus = 65521;
  constexpr size_t kStride = sizeof(__m256i);
  static_assert(kCopyChunkBytes <= 32 << 10);
  const __m256i weights = _mm256_set_epi8(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22,
                                          23, 24, 25, 26, 27, 28, 29, 30, 31, 32);
  const __m256i zero = _mm256_setzero_si256();
  __m256i sums = zero;
  __m256i earlier_sums = zero;
  __m256i weighted = zero;
  size_t done = 0;
  for (; done + kStride <= size; done += kStride) {
    const __m256i block = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + done));
    earlier_sums = _mm256_add_epi32(earlier_sums, sums);
    sums = _mm256_add_epi32(sums, _mm256_sad_epu8(block, zero));
    weighted =
        _mm256_add_epi32(weighted, _mm256_madd_epi16(_mm256_maddubs_epi16(block, weights), _mm256_set1_epi16(1)));
  }
  uint64_t low = adler & 0xffff;
  uint64_t high = (adler >> 16) + low * done + kStride * sum_of_lanes(earlier_sums) + sum_of_lanes(weighted);
  for (low += sum_of_lanes(sums); done < size; done++) high += low += bytes[done];
  return static_cast<uint32_t>(high % kModulus << 16 | low % kModulus);
}

/// `start` gives the address of the bytes, which may move at a poll. The callers in the library check the range.
template <Update Function, typename Start>
int32_t in_chunks(Thread& thread, int32_t sum, int32_t size, Start start) {
  for (int32_t done = 0; done < size;) {
    if (done != 0) threading::poll(thread);
    const int32_t chunk = std::min(size - done, kCopyChunkBytes);
    sum = static_cast<int32_t>(Function(sum, start() + done, chunk));
    done += chunk;
  }
  return sum;
}

/// With `TakesEnd`, the last argument is where the range ends, and otherwise it is the size.
template <Update Function, bool TakesEnd = false>
int32_t of_array(Thread& thread, int32_t sum, Handle array, int32_t from, int32_t extent) {
  return in_chunks<Function>(thread, sum, TakesEnd ? extent - from : extent,
                             [&] { return array.array()->data<uint8_t>() + from; });
}

template <Update Function, bool TakesEnd = false>
int32_t of_memory(Thread& thread, int32_t sum, int64_t address, int32_t from, int32_t extent) {
  return in_chunks<Function>(thread, sum, TakesEnd ? extent - from : extent,
                             [&] { return reinterpret_cast<const uint8_t*>(address) + from; });
}

template <Update Function>
int32_t of_byte(int32_t sum, int32_t value) {
  const auto byte = static_cast<uint8_t>(value);
  return static_cast<int32_t>(Function(sum, &byte, 1));
}

}  // namespace

void add_checksum_natives() {
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("pclmul")) return;
  add_natives("java/util/zip/CRC32", {leaf<of_byte<crc32>>("update(II)"), native<of_array<crc32>>("updateBytes0"),
                                      native<of_memory<crc32>>("updateByteBuffer0")});
  add_natives("java/util/zip/CRC32C", {native<of_array<crc32c, true>>("updateBytes"),
                                       native<of_memory<crc32c, true>>("updateDirectByteBuffer")});
  add_natives("java/util/zip/Adler32", {leaf<of_byte<adler32>>("update(II)"), native<of_array<adler32>>("updateBytes"),
                                        native<of_memory<adler32>>("updateByteBuffer")});
}

}  // namespace heddle::runtime
