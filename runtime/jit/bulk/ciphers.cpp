// AES in its chaining and counter modes (NIST SP 800-38A).

#include <immintrin.h>

#include <optional>

#include "runtime/execution/known.hpp"
#include "runtime/jit/bulk/aes_keys.hpp"
#include "runtime/jit/bulk/attempts.hpp"

#define HEDDLE_USES_AES [[gnu::target("aes,avx2")]]

namespace heddle::runtime::jit::bulk {
namespace {

constexpr std::string_view kChaining = "com/sun/crypto/provider/CipherBlockChaining";
constexpr std::string_view kCounter = "com/sun/crypto/provider/CounterMode";
constexpr int32_t kBlockSize = 16;
/// A block takes as long as a copy of hundreds of bytes.
constexpr int32_t kMostChainedBytes = 8 << 10;

constinit KnownClass aes_class{kAesClass};
constinit KnownField<Object*> mode_cipher{"com/sun/crypto/provider/FeedbackCipher", "embeddedCipher"};
constinit KnownField<Array*> chaining_last{kChaining, "r"};
constinit KnownField<Array*> counter_next{kCounter, "counter"};
constinit KnownField<int32_t> counter_used{kCounter, "used"};

HEDDLE_USES_AES __m128i load(const void* at) { return _mm_loadu_si128(static_cast<const __m128i*>(at)); }
HEDDLE_USES_AES void store(void* at, __m128i block) { _mm_storeu_si128(static_cast<__m128i*>(at), block); }

std::optional<AesKeys> aes_keys_of(Object* cipher) {
  return aes_class.is_instance(cipher) ? std::optional(AesKeys(cipher)) : std::nullopt;
}

/// What a mode works on. It takes only whole blocks, and leaves ranges that overlap to the library.
struct Job {
  Job(Ref mode, Ref input, int32_t from, int32_t size, Ref output, int32_t to)
      : keys(aes_keys_of(mode_cipher.get(mode.get()))),
        in(elements<uint8_t>(input, from, size)),
        out(elements<uint8_t>(output, to, size)),
        is_possible(keys && in != nullptr && out != nullptr && size % kBlockSize == 0 && size <= kMostChainedBytes &&
                    (input != output || std::abs(from - to) >= size)) {}

  std::optional<AesKeys> keys;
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
        Encrypts ? job.keys->encrypt(_mm_xor_si128(block, last)) : _mm_xor_si128(job.keys->decrypt(block), last);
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
    store(job.out + done, _mm_xor_si128(load(job.in + done), job.keys->encrypt(counter)));
    high += ++low == 0 ? 1 : 0;
  }
  kept[0] = __builtin_bswap64(high);
  kept[1] = __builtin_bswap64(low);
  return size;
}

}  // namespace

std::span<const BulkOperation> ciphers() {
  static const bool kHasAes = __builtin_cpu_supports("aes");
  static const BulkOperation kOperations[] = {
      {kChaining, "implEncrypt", "([BII[BI)", address(chain<true>), true, kHasAes},
      {kChaining, "implDecrypt", "([BII[BI)", address(chain<false>), true, kHasAes},
      {kCounter, "implCrypt", "([BII[BI)", address(count), true, kHasAes},
  };
  return kOperations;
}

}  // namespace heddle::runtime::jit::bulk
