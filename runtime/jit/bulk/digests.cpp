// One block of MD5 (RFC 1321) or SHA-512 (FIPS 180-4).

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "runtime/execution/known.hpp"
#include "runtime/jit/bulk/attempts.hpp"

namespace heddle::runtime::jit::bulk {
namespace {

constexpr std::string_view kMd5 = "sun/security/provider/MD5";
constexpr std::string_view kSha512 = "sun/security/provider/SHA5";

constinit KnownField<Array*> md5_state{kMd5, "state"};
constinit KnownField<Array*> sha512_state{kSha512, "state"};
constinit KnownClass sha512_class{kSha512};
constinit KnownField<Array*> sha512_constants{kSha512, "ROUND_CONSTS"};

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

HEDDLE_VECTORISED int64_t sha512(Ref digest, Ref input, int32_t offset) {
  const auto* block = elements<uint8_t>(input, offset, 128);
  auto* state = elements<uint64_t>(Ref(sha512_state.get(digest.get())), 0, 8);
  if (block == nullptr || state == nullptr) return kDeclined;
  const auto* constants = sha512_constants.get(sha512_class.loaded().mirror())->data<uint64_t>();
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

}  // namespace

std::span<const BulkOperation> digests() {
  static const BulkOperation kOperations[] = {
      {kMd5, "implCompress0", "([BI)", address(md5), true},
      {kSha512, "implCompress0", "([BI)", address(sha512), true},
  };
  return kOperations;
}

}  // namespace heddle::runtime::jit::bulk
