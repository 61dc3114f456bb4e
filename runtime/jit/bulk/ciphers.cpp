// AES (FIPS 197), its chaining and counter modes, and the multiplication of GCM (NIST SP 800-38D).

#include <immintrin.h>

#include <cstring>

#include "runtime/execution/known.hpp"
#include "runtime/jit/bulk/attempts.hpp"

#define HEDDLE_USES_AES [[gnu::target("aes,pclmul,avx2")]]

namespace heddle::runtime::jit::bulk {
namespace {

__extension__ using Uint128 = unsigned __int128;

constexpr std::string_view kAes = "com/sun/crypto/provider/AESCrypt";
constexpr std::string_view kChaining = "com/sun/crypto/provider/CipherBlockChaining";
constexpr std::string_view kCounter = "com/sun/crypto/provider/CounterMode";
constexpr int32_t kBlockSize = 16;
/// A block takes as long as a copy of hundreds of bytes.
constexpr int32_t kMostChainedBytes = 8 << 10;

constinit KnownField<Array*> aes_keys{kAes, "K"};
constinit KnownField<Object*> mode_cipher{"com/sun/crypto/provider/FeedbackCipher", "embeddedCipher"};
constinit KnownField<Array*> chaining_last{kChaining, "r"};
constinit KnownField<Array*> counter_next{kCounter, "counter"};
constinit KnownField<int32_t> counter_used{kCounter, "used"};

HEDDLE_USES_AES __m128i load(const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); }
HEDDLE_USES_AES void store(void* at, __m128i block) { _mm_storeu_si128(static_cast<__m128i*>(at), block); }

/// The library's round keys, which are big-endian words. Those for decryption start with the last.
class RoundKeys {
 public:
  /// Any other cipher has none.
  explicit RoundKeys(Object* cipher) {
    Array* keys = class_of(cipher).name == kAes ? aes_keys.get(cipher) : nullptr;
    if (keys == nullptr) return;
    words_ = keys->data<uint32_t>();
    rounds_ = keys->length / 4 - 1;
  }

  explicit operator bool() const { return rounds_ > 0; }

  HEDDLE_USES_AES __m128i encrypt(__m128i block) const {
    block = _mm_xor_si128(block, key(0));
    for (int round = 1; round < rounds_; round++) block = _mm_aesenc_si128(block, key(round));
    return _mm_aesenclast_si128(block, key(rounds_));
  }

  HEDDLE_USES_AES __m128i decrypt(__m128i block) const {
    block = _mm_xor_si128(block, key(1));
    for (int round = 2; round <= rounds_; round++) block = _mm_aesdec_si128(block, key(round));
    return _mm_aesdeclast_si128(block, key(0));
  }

 private:
  HEDDLE_USES_AES __m128i key(ptrdiff_t round) const {
    return _mm_shuffle_epi8(load(words_ + 4 * round),
                            _mm_set_epi8(12, 13, 14, 15, 8, 9, 10, 11, 4, 5, 6, 7, 0, 1, 2, 3));
  }

  const uint32_t* words_ = nullptr;
  int rounds_ = 0;
};

template <bool Encrypts>
HEDDLE_USES_AES int64_t one_block(Ref cipher, Ref input, int32_t from, Ref output, int32_t to) {
  const RoundKeys keys(cipher.get());
  const auto* in = elements<uint8_t>(input, from, kBlockSize);
  auto* out = elements<uint8_t>(output, to, kBlockSize);
  if (!keys || in == nullptr || out == nullptr) return kDeclined;
  store(out, Encrypts ? keys.encrypt(load(in)) : keys.decrypt(load(in)));
  return 0;
}

/// What a mode works on. It takes only whole blocks, and leaves ranges that overlap to the library.
struct Job {
  Job(Ref mode, Ref input, int32_t from, int32_t size, Ref output, int32_t to)
      : keys(mode_cipher.get(mode.get())),
        in(elements<uint8_t>(input, from, size)),
        out(elements<uint8_t>(output, to, size)),
        is_possible(keys && in != nullptr && out != nullptr && size % kBlockSize == 0 && size <= kMostChainedBytes &&
                    (input != output || std::abs(from - to) >= size)) {}

  RoundKeys keys;
  const uint8_t* in;
  uint8_t* out;
  bool is_possible;
};

template <bool Encrypts>
HEDDLE_USES_AES int64_t chain(Ref mode, Ref input, int32_t from, int32_t size, Ref output, int32_t to) {
  const Job job(mode, input, from, size, output, to);
  auto* kept = elements<uint8_t>(Ref(chaining_last.get(mode.get())), 0, kBlockSize);
  if (!job.is_possible || kept == nullptr) return kDeclined;
  __m128i last = load(kept);
  for (int32_t done = 0; done < size; done += kBlockSize) {
    const __m128i block = load(job.in + done);
    const __m128i made =
        Encrypts ? job.keys.encrypt(_mm_xor_si128(block, last)) : _mm_xor_si128(job.keys.decrypt(block), last);
    store(job.out + done, made);
    last = Encrypts ? made : block;
  }
  store(kept, last);
  return size;
}

HEDDLE_USES_AES int64_t count(Ref mode, Ref input, int32_t from, int32_t size, Ref output, int32_t to) {
  const Job job(mode, input, from, size, output, to);
  auto* kept = elements<uint64_t>(Ref(counter_next.get(mode.get())), 0, 2, sizeof(uint64_t));
  if (!job.is_possible || kept == nullptr || counter_used.get(mode.get()) < kBlockSize) return kDeclined;
  uint64_t high = __builtin_bswap64(kept[0]);
  uint64_t low = __builtin_bswap64(kept[1]);
  for (int32_t done = 0; done < size; done += kBlockSize) {
    const __m128i counter =
        _mm_set_epi64x(static_cast<int64_t>(__builtin_bswap64(low)), static_cast<int64_t>(__builtin_bswap64(high)));
    store(job.out + done, _mm_xor_si128(load(job.in + done), job.keys.encrypt(counter)));
    high += ++low == 0 ? 1 : 0;
  }
  kept[0] = __builtin_bswap64(high);
  kept[1] = __builtin_bswap64(low);
  return size;
}

HEDDLE_USES_AES Uint128 carryless_product(uint64_t a, uint64_t b) {
  const __m128i product =
      _mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<int64_t>(a)), _mm_cvtsi64_si128(static_cast<int64_t>(b)), 0);
  return Uint128{static_cast<uint64_t>(_mm_extract_epi64(product, 1))} << 64 |
         static_cast<uint64_t>(_mm_cvtsi128_si64(product));
}

/// The highest bit is the polynomial's constant, so a shift to the right multiplies by x.
HEDDLE_USES_AES int64_t multiply_in_field(Ref state, Ref key) {
  auto* x = elements<uint64_t>(state, 0, 2);
  const auto* y = elements<uint64_t>(key, 0, 2);
  if (x == nullptr || y == nullptr) return kDeclined;
  const Uint128 middle = carryless_product(x[0], y[1]) ^ carryless_product(x[1], y[0]);
  const Uint128 upper = carryless_product(x[0], y[0]) ^ middle >> 64;
  const Uint128 lower = carryless_product(x[1], y[1]) ^ middle << 64;
  // The product has 255 bits. Its lower half is a multiple of x^128, which is 1 + x + x^2 + x^7.
  Uint128 excess = lower << 1;
  excess ^= excess << 127 ^ excess << 126 ^ excess << 121;
  const Uint128 reduced = (upper << 1 | lower >> 127) ^ excess ^ excess >> 1 ^ excess >> 2 ^ excess >> 7;
  x[0] = static_cast<uint64_t>(reduced >> 64);
  x[1] = static_cast<uint64_t>(reduced);
  return 0;
}

}  // namespace

std::span<const BulkOperation> ciphers() {
  static const bool kHasAes = __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
  static const BulkOperation kOperations[] = {
      {kAes, "implEncryptBlock", "([BI[BI)", address(one_block<true>), true, kHasAes},
      {kAes, "implDecryptBlock", "([BI[BI)", address(one_block<false>), true, kHasAes},
      {kChaining, "implEncrypt", "([BII[BI)", address(chain<true>), true, kHasAes},
      {kChaining, "implDecrypt", "([BII[BI)", address(chain<false>), true, kHasAes},
      {kCounter, "implCrypt", "([BII[BI)", address(count), true, kHasAes},
      {"com/sun/crypto/provider/GHASH", "blockMult", "([J[J)", address(multiply_in_field), true, kHasAes},
  };
  return kOperations;
}

}  // namespace heddle::runtime::jit::bulk
