// One block of MD5 (RFC 1321), SHA-1 or SHA-2 (FIPS 180-4).

#include <cpuid.h>
#include <immintrin.h>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/execution/known.hpp"
#include "runtime/jit/bulk/attempts.hpp"

#define HEDDLE_USES_SHA [[gnu::target("sha,avx2")]]

namespace heddle::runtime::jit::bulk {
namespace {

constexpr std::string_view kMd5 = "sun/security/provider/MD5";
constexpr std::string_view kSha1 = "sun/security/provider/SHA";
constexpr std::string_view kSha256 = "sun/security/provider/SHA2";
constexpr std::string_view kSha512 = "sun/security/provider/SHA5";

constinit KnownField<Array*> md5_state{kMd5, "state"};
constinit KnownField<Array*> sha1_state{kSha1, "state"};
constinit KnownField<Array*> sha256_state{kSha256, "state"};
constinit KnownField<Array*> sha512_state{kSha512, "state"};
constinit KnownField<Array*> sha256_constants{kSha256, "ROUND_CONSTS"};
constinit KnownField<Array*> sha512_constants{kSha512, "ROUND_CONSTS"};

/// A static table of the abstract class that the digest's own extends.
template <typename T>
const T* table_of(Ref digest, KnownField<Array*>& field) {
  return field.get(class_of(digest.get()).super->mirror().get())->data<T>();
}

HEDDLE_VECTORISED int64_t md5(Ref digest, Ref input, int32_t offset) {
  const auto* block = elements<uint8_t>(input, offset, 64);
  auto* state = elements<uint32_t>(Ref(md5_state.get(digest.get())), 0, 4);
  if (block == nullptr || state == nullptr) return kDeclined;
  static const auto kSines = [] {
    std::array<uint32_t, 64> sines{};
    for (size_t i = 0; i < sines.size(); i++)
      sines[i] = static_cast<uint32_t>(std::ldexp(std::fabs(std::sin(i + 1)), 32));
    return sines;
  }();
  constexpr int kRotations[4][4] = {{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};
  constexpr size_t kFirstWord[] = {0, 1, 5, 0};
  constexpr size_t kWordStep[] = {1, 5, 3, 7};
  uint32_t a = state[0];
  uint32_t b = state[1];
  uint32_t c = state[2];
  uint32_t d = state[3];
#pragma GCC unroll 64
  for (size_t i = 0; i < 64; i++) {
    const size_t stage = i / 16;
    const uint32_t word = word_at<uint32_t>(block + (kFirstWord[stage] + kWordStep[stage] * i) % 16 * 4);
    const uint32_t early = settled(a + kSines[i] + word + (stage == 1 ? c & ~d : 0));
    const uint32_t late = stage == 0   ? d ^ (b & (c ^ d))
                          : stage == 1 ? b & d
                          : stage == 2 ? b ^ settled(c ^ d)
                                       : c ^ (b | ~d);
    a = std::exchange(d, std::exchange(c, b));
    b += std::rotl(early + late, kRotations[stage][i % 4]);
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  return 0;
}

HEDDLE_USES_SHA __m128i load(const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); }

HEDDLE_USES_SHA int64_t sha1(Ref digest, Ref input, int32_t offset) {
  const auto* block = elements<uint8_t>(input, offset, 64);
  auto* state = elements<int32_t>(Ref(sha1_state.get(digest.get())), 0, 5);
  if (block == nullptr || state == nullptr) return kDeclined;
  constexpr int kReverseWords = 0x1b;
  const __m128i reverse_bytes = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const __m128i first_abcd = _mm_shuffle_epi32(load(state), kReverseWords);
  const __m128i first_e = _mm_set_epi32(state[4], 0, 0, 0);
  __m128i abcd = first_abcd;
  __m128i before = abcd;
  __m128i w[20];
#pragma GCC unroll 20
  for (size_t i = 0; i < 20; i++) {
    w[i] = i < 4 ? _mm_shuffle_epi8(load(block + 16 * i), reverse_bytes)
                 : _mm_sha1msg2_epu32(_mm_xor_si128(_mm_sha1msg1_epu32(w[i - 4], w[i - 3]), w[i - 2]), w[i - 1]);
    const __m128i e = i == 0 ? _mm_add_epi32(first_e, w[i]) : _mm_sha1nexte_epu32(before, w[i]);
    before = abcd;
    abcd = i < 5    ? _mm_sha1rnds4_epu32(abcd, e, 0)
           : i < 10 ? _mm_sha1rnds4_epu32(abcd, e, 1)
           : i < 15 ? _mm_sha1rnds4_epu32(abcd, e, 2)
                    : _mm_sha1rnds4_epu32(abcd, e, 3);
  }
  _mm_storeu_si128(reinterpret_cast<__m128i*>(state),
                   _mm_shuffle_epi32(_mm_add_epi32(abcd, first_abcd), kReverseWords));
  state[4] = _mm_extract_epi32(_mm_sha1nexte_epu32(before, first_e), 3);
  return 0;
}

HEDDLE_USES_SHA int64_t sha256(Ref digest, Ref input, int32_t offset) {
  const auto* block = elements<uint8_t>(input, offset, 64);
  auto* state = elements<int32_t>(Ref(sha256_state.get(digest.get())), 0, 8);
  if (block == nullptr || state == nullptr) return kDeclined;
  const auto* constants = table_of<uint32_t>(digest, sha256_constants);
  constexpr int kSwapPairs = 0xb1;
  const __m128i big_endian = _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3);
  // The instructions name the words from the highest down.
  __m128i abef = _mm_shuffle_epi32(_mm_unpacklo_epi64(load(state + 4), load(state)), kSwapPairs);
  __m128i cdgh = _mm_shuffle_epi32(_mm_unpackhi_epi64(load(state + 4), load(state)), kSwapPairs);
  const __m128i first_abef = abef;
  const __m128i first_cdgh = cdgh;
  __m128i w[16];
#pragma GCC unroll 16
  for (size_t i = 0; i < 16; i++) {
    w[i] = i < 4 ? _mm_shuffle_epi8(load(block + 16 * i), big_endian)
                 : _mm_sha256msg2_epu32(
                       _mm_add_epi32(_mm_sha256msg1_epu32(w[i - 4], w[i - 3]), _mm_alignr_epi8(w[i - 1], w[i - 2], 4)),
                       w[i - 1]);
    const __m128i sums = _mm_add_epi32(w[i], load(constants + 4 * i));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, sums);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(sums, sums));
  }
  abef = _mm_shuffle_epi32(_mm_add_epi32(abef, first_abef), kSwapPairs);
  cdgh = _mm_shuffle_epi32(_mm_add_epi32(cdgh, first_cdgh), kSwapPairs);
  _mm_storeu_si128(reinterpret_cast<__m128i*>(state), _mm_unpackhi_epi64(abef, cdgh));
  _mm_storeu_si128(reinterpret_cast<__m128i*>(state + 4), _mm_unpacklo_epi64(abef, cdgh));
  return 0;
}

HEDDLE_VECTORISED int64_t sha512(Ref digest, Ref input, int32_t offset) {
  const auto* block = elements<uint8_t>(input, offset, 128);
  auto* state = elements<uint64_t>(Ref(sha512_state.get(digest.get())), 0, 8);
  if (block == nullptr || state == nullptr) return kDeclined;
  const auto* constants = table_of<uint64_t>(digest, sha512_constants);
  uint64_t w[16];
  for (size_t i = 0; i < 16; i++) w[i] = __builtin_bswap64(word_at(block + 8 * i));
  // The working variables stay where they are, and their names move round.
  uint64_t v[8];
  std::memcpy(v, state, sizeof v);
  for (size_t done = 0; done < 80; done += 16) {
#pragma GCC unroll 16
    for (size_t i = 0; i < 16; i++) {
      if (done != 0) {
        const uint64_t x = w[(i + 1) % 16];
        const uint64_t y = w[(i + 14) % 16];
        w[i] += (std::rotr(x, 1) ^ std::rotr(x, 8) ^ x >> 7) + w[(i + 9) % 16] +
                (std::rotr(y, 19) ^ std::rotr(y, 61) ^ y >> 6);
      }
      const uint64_t a = v[(16 - i) % 8];
      const uint64_t b = v[(17 - i) % 8];
      const uint64_t c = v[(18 - i) % 8];
      const uint64_t e = v[(20 - i) % 8];
      const uint64_t f = v[(21 - i) % 8];
      const uint64_t g = v[(22 - i) % 8];
      uint64_t& h = v[(23 - i) % 8];
      h = settled(h + constants[done + i] + w[i]) + (g ^ (e & (f ^ g))) +
          (std::rotr(e, 14) ^ std::rotr(e, 18) ^ std::rotr(e, 41));
      v[(19 - i) % 8] += h;
      h += (std::rotr(a, 28) ^ std::rotr(a, 34) ^ std::rotr(a, 39)) + (b ^ ((a ^ b) & (b ^ c)));
    }
  }
  for (size_t i = 0; i < 8; i++) state[i] += v[i];
  return 0;
}

bool has_sha_instructions() {
  unsigned features = 0;
  unsigned unused = 0;
  return __get_cpuid_count(7, 0, &unused, &features, &unused, &unused) != 0 && (features & bit_SHA) != 0;
}

}  // namespace

std::span<const BulkOperation> digests() {
  static const bool kHasSha = has_sha_instructions();
  static const BulkOperation kOperations[] = {
      {kMd5, "implCompress0", "([BI)", address(md5), true},
      {kSha1, "implCompress0", "([BI)", address(sha1), true, kHasSha},
      {kSha256, "implCompress0", "([BI)", address(sha256), true, kHasSha},
      {kSha512, "implCompress0", "([BI)", address(sha512), true},
  };
  return kOperations;
}

}  // namespace heddle::runtime::jit::bulk
