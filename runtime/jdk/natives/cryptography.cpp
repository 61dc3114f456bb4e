// The inner steps of SHA-1, SHA-256, AES, GCM and modular exponentiation, by instructions that Java code cannot reach.
// Each gives exactly the original's result. The library has checked the arguments, as it must for HotSpot's own stubs.

#include <cpuid.h>
#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/classes/watcher.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jit/bulk/aes_keys.hpp"
#include "threading/scheduler.hpp"

// NOLINTBEGIN(portability-simd-intrinsics)
namespace heddle::runtime {
namespace {

using Wide = __uint128_t;

constexpr std::string_view kSha1 = "sun/security/provider/SHA";
constexpr std::string_view kSha256 = "sun/security/provider/SHA2";
constinit KnownField<Array*> sha1_state{kSha1, "state"};
constinit KnownField<Array*> sha256_state{kSha256, "state"};
constinit KnownClass sha256_class{kSha256};
constinit KnownField<Array*> sha256_constants{kSha256, "ROUND_CONSTS"};

__m128i load(const void* from) { return _mm_loadu_si128(static_cast<const __m128i*>(from)); }
void store(void* to, __m128i value) { _mm_storeu_si128(static_cast<__m128i*>(to), value); }
__m128i reverse_words(__m128i words) { return _mm_shuffle_epi32(words, 0x1b); }

[[gnu::target("ssse3")]] __m128i load_big_endian(const void* from) {
  return _mm_shuffle_epi8(load(from), _mm_set_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203));
}

/// The last 16 words of a hash's message schedule, the oldest first, four to a register.
struct Schedule {
  __m128i oldest, older, newer, newest;

  void push(__m128i words) { *this = {older, newer, newest, words}; }
};

/// Twenty of SHA-1's eighty rounds. `e` is the state of four rounds ago, from which the processor derives E.
template <int Stage>
[[gnu::target("sha,ssse3"), gnu::always_inline]] inline void sha1_stage(__m128i& abcd, __m128i& e, Schedule& words) {
#pragma GCC unroll 5
  for (int i = 0; i < 5; i++) {
    const __m128i input = Stage == 0 && i == 0 ? _mm_add_epi32(e, words.oldest) : _mm_sha1nexte_epu32(e, words.oldest);
    e = abcd;
    abcd = _mm_sha1rnds4_epu32(abcd, input, Stage);
    words.push(_mm_sha1msg2_epu32(_mm_sha1msg1_epu32(words.oldest, words.older) ^ words.newer, words.newest));
  }
}

[[gnu::target("sha,sse4.1")]] void sha1_compress(Object* digest, Array* input, int32_t offset) {
  auto* state = sha1_state.get(digest)->data<int32_t>();
  const uint8_t* block = input->data<uint8_t>() + offset;
  Schedule words{reverse_words(load_big_endian(block)), reverse_words(load_big_endian(block + 16)),
                 reverse_words(load_big_endian(block + 32)), reverse_words(load_big_endian(block + 48))};
  const __m128i first_abcd = reverse_words(load(state));
  const __m128i first_e = _mm_set_epi32(state[4], 0, 0, 0);
  __m128i abcd = first_abcd;
  __m128i e = first_e;
  sha1_stage<0>(abcd, e, words);
  sha1_stage<1>(abcd, e, words);
  sha1_stage<2>(abcd, e, words);
  sha1_stage<3>(abcd, e, words);
  store(state, reverse_words(_mm_add_epi32(abcd, first_abcd)));
  state[4] = _mm_extract_epi32(_mm_sha1nexte_epu32(e, first_e), 3);
}

[[gnu::target("sha,ssse3")]] void sha256_compress(Object* digest, Array* input, int32_t offset) {
  auto* state = sha256_state.get(digest)->data<int32_t>();
  const auto* constants = sha256_constants.get(sha256_class.loaded().mirror())->data<int32_t>();
  const uint8_t* block = input->data<uint8_t>() + offset;
  Schedule words{load_big_endian(block), load_big_endian(block + 16), load_big_endian(block + 32),
                 load_big_endian(block + 48)};
  // The processor wants the eight words in two registers, named here from the highest word down.
  const __m128i abcd = reverse_words(load(state));
  const __m128i efgh = reverse_words(load(state + 4));
  const __m128i first_abef = _mm_unpackhi_epi64(efgh, abcd);
  const __m128i first_cdgh = _mm_unpacklo_epi64(efgh, abcd);
  __m128i abef = first_abef;
  __m128i cdgh = first_cdgh;
#pragma GCC unroll 16
  for (int round = 0; round < 64; round += 4) {
    const __m128i inputs = _mm_add_epi32(words.oldest, load(constants + round));
    cdgh = _mm_sha256rnds2_epu32(cdgh, abef, inputs);
    abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(inputs, inputs));
    const __m128i partial =
        _mm_add_epi32(_mm_sha256msg1_epu32(words.oldest, words.older), _mm_alignr_epi8(words.newest, words.newer, 4));
    words.push(_mm_sha256msg2_epu32(partial, words.newest));
  }
  abef = _mm_add_epi32(abef, first_abef);
  cdgh = _mm_add_epi32(cdgh, first_cdgh);
  store(state, reverse_words(_mm_unpackhi_epi64(cdgh, abef)));
  store(state + 4, reverse_words(_mm_unpacklo_epi64(cdgh, abef)));
}

[[gnu::target("aes,ssse3")]] void aes_encrypt(Object* cipher, Array* in, int32_t from, Array* out, int32_t to) {
  store(out->data<uint8_t>() + to, jit::AesKeys(cipher).encrypt(load(in->data<uint8_t>() + from)));
}

[[gnu::target("aes,ssse3")]] void aes_decrypt(Object* cipher, Array* in, int32_t from, Array* out, int32_t to) {
  store(out->data<uint8_t>() + to, jit::AesKeys(cipher).decrypt(load(in->data<uint8_t>() + from)));
}

[[gnu::target("pclmul")]] Wide carryless_product(int64_t a, int64_t b) {
  return std::bit_cast<Wide>(_mm_clmulepi64_si128(_mm_cvtsi64_si128(a), _mm_cvtsi64_si128(b), 0));
}

/// Multiplies `state` by `key` modulo x^128 + x^7 + x^2 + x + 1. GCM has the lowest power in the highest bit.
[[gnu::target("pclmul")]] void ghash_multiply(Array* state, Array* key) {
  auto* a = state->data<int64_t>();
  const auto* b = key->data<int64_t>();
  const Wide middle = carryless_product(a[0], b[1]) ^ carryless_product(a[1], b[0]);
  const Wide high = carryless_product(a[0], b[0]) ^ middle >> 64;
  const Wide low = carryless_product(a[1], b[1]) ^ middle << 64;
  // The product has 255 bits, so it lies one bit too low. Powers from 128 up are folded back, twice for the top seven.
  Wide excess = low << 1;
  excess ^= excess << 127 ^ excess << 126 ^ excess << 121;
  const Wide product = (high << 1 | low >> 127) ^ excess ^ excess >> 1 ^ excess >> 2 ^ excess >> 7;
  a[0] = static_cast<int64_t>(product >> 64);
  a[1] = static_cast<int64_t>(product);
}

/// A magnitude, lowest limb first. BigInteger comes here with at most 512 ints, and always with an even number.
using Limbs = std::array<uint64_t, 256>;

void read_limbs(Handle magnitude, size_t count, Limbs& limbs) {
  const auto* ints = magnitude.array()->data<uint32_t>();
  for (size_t i = 0; i < count; i++) limbs[count - 1 - i] = uint64_t{ints[2 * i]} << 32 | ints[2 * i + 1];
}

/// Montgomery's product of two numbers below `modulus`, with each row reduced as it is added.
Array* montgomery_multiply(Thread& thread, Handle left, Handle right, Handle modulus, int32_t length, int64_t inverse,
                           Handle result) {
  const size_t count = length / 2;
  Limbs a, b, n, sum;  // NOLINT(readability-isolate-declaration)
  if (count > sum.size()) fatal("BigInteger wants a Montgomery product that is too long");
  read_limbs(left, count, a);
  read_limbs(right, count, b);
  read_limbs(modulus, count, n);
  std::fill_n(sum.begin(), count, 0);
  uint64_t overflow = 0;
  for (size_t row = 0; row < count; row++) {
    const uint64_t factor = b[row];
    Wide added = Wide{a[0]} * factor + sum[0];
    const uint64_t multiple = static_cast<uint64_t>(added) * inverse;
    Wide reduced = Wide{n[0]} * multiple + static_cast<uint64_t>(added);
    for (size_t i = 1; i < count; i++) {
      added = Wide{a[i]} * factor + sum[i] + static_cast<uint64_t>(added >> 64);
      reduced = Wide{n[i]} * multiple + static_cast<uint64_t>(added) + static_cast<uint64_t>(reduced >> 64);
      sum[i - 1] = static_cast<uint64_t>(reduced);
    }
    const Wide top = (added >> 64) + (reduced >> 64) + overflow;
    sum[count - 1] = static_cast<uint64_t>(top);
    overflow = static_cast<uint64_t>(top >> 64);
    threading::poll(thread);
  }

  Limbs& difference = a;
  uint64_t borrow = 0;
  for (size_t i = 0; i < count; i++) {
    const Wide limb = Wide{sum[i]} - n[i] - borrow;
    difference[i] = static_cast<uint64_t>(limb);
    borrow = static_cast<uint64_t>(limb >> 127);
  }
  const Limbs& product = borrow > overflow ? sum : difference;
  auto* ints = result.array()->data<uint32_t>();
  for (size_t i = 0; i < count; i++) {
    ints[2 * i] = static_cast<uint32_t>(product[count - 1 - i] >> 32);
    ints[2 * i + 1] = static_cast<uint32_t>(product[count - 1 - i]);
  }
  return result.array();
}

Array* montgomery_square(Thread& thread, Handle value, Handle modulus, int32_t length, int64_t inverse, Handle result) {
  return montgomery_multiply(thread, value, value, modulus, length, inverse, result);
}

bool has_sha_instructions() {
  std::array<unsigned, 4> registers{};
  return __get_cpuid_count(7, 0, registers.data(), &registers[1], &registers[2], &registers[3]) != 0 &&
         (registers[1] & bit_SHA) != 0;
}

}  // namespace

void add_cryptography_natives() {
  // The steps of a seeded run must not depend on the processor.
  if (watcher != nullptr) return;
  add_natives("java/math/BigInteger", {native<montgomery_multiply>("implMontgomeryMultiply"),
                                       native<montgomery_square>("implMontgomerySquare")});
  if (has_sha_instructions()) {
    add_natives(kSha1, {leaf<sha1_compress>("implCompress0")});
    add_natives(kSha256, {leaf<sha256_compress>("implCompress0")});
  }
  if (__builtin_cpu_supports("aes")) {
    add_natives(jit::kAesClass, {leaf<aes_encrypt>("implEncryptBlock"), leaf<aes_decrypt>("implDecryptBlock")});
  }
  if (__builtin_cpu_supports("pclmul"))
    add_natives("com/sun/crypto/provider/GHASH", {leaf<ghash_multiply>("blockMult")});
}

}  // namespace heddle::runtime
// NOLINTEND(portability-simd-intrinsics)
