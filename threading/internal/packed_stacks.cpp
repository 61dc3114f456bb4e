#include "threading/internal/packed_stacks.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <list>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "threading/spin_lock.hpp"

namespace heddle::threading {
namespace {

using Word = uint32_t;

constexpr size_t kLargestImage = size_t{16} << 10;
/// Of the images of one size, only those used most recently are tried.
constexpr size_t kImagesTried = 8;
constexpr unsigned kAmountBits = 7;
constexpr size_t kAmountLimit = size_t{1} << kAmountBits;
/// An image serves a fiber that differs from it by no more amounts than this, and one more for each 64 words.
constexpr size_t kAmountsAllowed = 12;
constexpr size_t kWordsPerAmount = 64;
constexpr size_t kMostWords = kLargestImage / sizeof(Word);
constexpr size_t kBlockWords = 16;
static_assert(kAmountsAllowed + kMostWords / kWordsPerAmount + kBlockWords < kAmountLimit);

/// A bit for each of up to `kBlockWords` words that differs.
unsigned differing_words(const Word* left, const Word* right, size_t count) {
  unsigned mask = 0;
  if (count < kBlockWords) {
    for (size_t i = 0; i < count; ++i) mask |= unsigned{left[i] != right[i]} << i;
    return mask;
  }
  const auto equal = [&](size_t i) {
    return _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(left + i)),
                           _mm_loadu_si128(reinterpret_cast<const __m128i*>(right + i)));
  };
  return 0xffff ^
         _mm_movemask_epi8(_mm_packs_epi16(_mm_packs_epi32(equal(0), equal(4)), _mm_packs_epi32(equal(8), equal(12))));
}

/// How a fiber's words differ from an image's.
struct Encoding {
  /// Returns false if they differ too much.
  bool compute(std::span<const Word> words, const Word* image) {
    // A hash table of indices into `amounts`, each one too high.
    std::array<uint8_t, kAmountLimit> table{};
    char32_t* next = changes.data();
    size_t count = 0;
    for (size_t first = 0; first < words.size(); first += kBlockWords) {
      for (unsigned mask = differing_words(&words[first], image + first, words.size() - first); mask != 0;
           mask &= mask - 1) {
        const size_t index = first + std::countr_zero(mask);
        const Word amount = words[index] - image[index];
        size_t slot = amount * 0x9e3779b1U >> (32 - kAmountBits);
        while (table[slot] != 0 && amounts[table[slot] - 1] != amount) slot = (slot + 1) % kAmountLimit;
        if (table[slot] == 0) {
          amounts[count] = amount;
          table[slot] = ++count;
        }
        *next++ = index << kAmountBits | (table[slot] - 1);
      }
      if (count > kAmountsAllowed + words.size() / kWordsPerAmount) return false;
    }
    pattern = {changes.data(), next};
    amount_count = count;
    return true;
  }

  /// A character for each word that differs: the word's index, then the index of its amount.
  std::u32string_view pattern;
  size_t amount_count = 0;
  std::array<Word, kAmountLimit> amounts;
  std::array<char32_t, kMostWords> changes;
};

struct Image;

struct PatternUse {
  Image* image;
  size_t fibers = 0;
};

/// Several times as fast as the library's on keys this long, since it is vectorised.
struct PatternHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)

  size_t operator()(std::u32string_view pattern) const {
    uint32_t sum = 0;
    for (const char32_t change : pattern) sum += change * change;
    return sum;
  }
};
using Patterns = std::unordered_map<std::u32string, PatternUse, PatternHash, std::equal_to<>>;
using Pattern = Patterns::value_type;

struct Image {
  std::vector<Word> words;
  Patterns patterns{};
  std::list<Image>::iterator place{};
};

/// Images and patterns never change, and last while a fiber uses them, so reading one needs no lock.
class Library {
 public:
  Pattern* acquire(const FiberControl& control, Encoding& encoding) {
    const std::span words(reinterpret_cast<const Word*>(control.saved), control.saved_size / sizeof(Word));
    const std::lock_guard guard(lock_);
    std::list<Image>& images = images_[key_of(control)];
    auto image = images.begin();
    for (size_t tried = 0; image == images.end() || !encoding.compute(words, image->words.data());) {
      if (image != images.end() && ++tried < kImagesTried) {
        ++image;
      } else {
        image = images.insert(images.begin(), {{words.begin(), words.end()}});
        image->place = image;
      }
    }
    images.splice(images.begin(), images, image);
    auto pattern = image->patterns.find(encoding.pattern);
    if (pattern == image->patterns.end())
      pattern = image->patterns.emplace(encoding.pattern, PatternUse{&*image}).first;
    ++pattern->second.fibers;
    return &*pattern;
  }

  void release(const FiberControl& control, Pattern& pattern) {
    const std::lock_guard guard(lock_);
    if (--pattern.second.fibers != 0) return;
    const auto image = pattern.second.image->place;
    Patterns& patterns = image->patterns;
    patterns.erase(patterns.find(pattern.first));
    if (!patterns.empty()) return;
    std::list<Image>& images = images_.at(key_of(control));
    images.erase(image);
    if (images.empty()) images_.erase(key_of(control));
  }

 private:
  static uint64_t key_of(const FiberControl& control) {
    return uint64_t{control.saved_below} << 32 | control.saved_size;
  }

  SpinLock lock_;
  std::unordered_map<uint64_t, std::list<Image>> images_;
};

Library& library() {
  static Library& shared = *new Library;  // Never destroyed: fibers run while the process exits.
  return shared;
}

}  // namespace

void pack_saved_bytes(FiberControl& control) {
  if (control.saved_size > kLargestImage || control.saved_size % sizeof(Word) != 0) return;
  Encoding encoding;
  const void* pattern = library().acquire(control, encoding);
  auto* packed = new std::byte[sizeof pattern + encoding.amount_count * sizeof(Word)];
  std::memcpy(packed, &pattern, sizeof pattern);
  std::memcpy(packed + sizeof pattern, encoding.amounts.data(), encoding.amount_count * sizeof(Word));
  delete[] std::exchange(control.saved, packed);
  control.is_packed = true;
}

void unpack_saved_bytes(FiberControl& control, std::byte* target) {
  void* address = nullptr;
  std::memcpy(&address, control.saved, sizeof address);
  Pattern& pattern = *static_cast<Pattern*>(address);
  const auto* amounts = reinterpret_cast<const Word*>(control.saved + sizeof address);
  const Word* image = pattern.second.image->words.data();
  std::memcpy(target, image, control.saved_size);
  for (const char32_t change : pattern.first) {
    const size_t index = change >> kAmountBits;
    const Word word = image[index] + amounts[change % kAmountLimit];
    std::memcpy(target + index * sizeof(Word), &word, sizeof(Word));
  }
  delete[] std::exchange(control.saved, nullptr);
  control.is_packed = false;
  library().release(control, pattern);
}

}  // namespace heddle::threading
