#pragma once

#include <immintrin.h>

#include "runtime/execution/known.hpp"

namespace heddle::runtime::jit {

inline constexpr std::string_view kAesClass = "com/sun/crypto/provider/AESCrypt";
inline constinit KnownField<Array*> aes_round_keys{kAesClass, "K"};

/// The round keys of one of the library's AES ciphers, which are big-endian words. Good until the next collection.
class AesKeys {
 public:
  explicit AesKeys(Object* cipher)
      : words_(aes_round_keys.get(cipher)->data<uint32_t>()), rounds_(aes_round_keys.get(cipher)->length / 4 - 1) {}

  [[gnu::target("aes,ssse3")]] __m128i encrypt(__m128i block) const {
    block ^= key(0);
    for (int round = 1; round < rounds_; round++) block = _mm_aesenc_si128(block, key(round));
    return _mm_aesenclast_si128(block, key(rounds_));
  }

  /// For decryption the library keeps the last round's key first.
  [[gnu::target("aes,ssse3")]] __m128i decrypt(__m128i block) const {
    block ^= key(1);
    for (int round = 2; round <= rounds_; round++) block = _mm_aesdec_si128(block, key(round));
    return _mm_aesdeclast_si128(block, key(0));
  }

 private:
  [[gnu::target("ssse3")]] __m128i key(ptrdiff_t round) const {
    return _mm_shuffle_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i*>(words_ + 4 * round)),
                            _mm_set_epi32(0x0c0d0e0f, 0x08090a0b, 0x04050607, 0x00010203));
  }

  const uint32_t* words_;
  int rounds_;
};

}  // namespace heddle::runtime::jit
