#include "threading/internal/stack_images.hpp"

#include <emmintrin.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>
#include <utility>

namespace heddle::threading {
namespace {

using Word = uint32_t;
using Mask = uint32_t;
/// The words that one mask describes.
constexpr size_t kGroupWords = 32;
/// As many groups as the header has bits. It also bounds what the images of one stack can hold.
constexpr size_t kMostGroups = 30;

std::span<const Word> saved_words(const FiberControl& control) {
  return {reinterpret_cast<const Word*>(control.saved), control.saved_size / sizeof(Word)};
}

Mask compare_group(const Word* left, const Word* right, size_t count) {
  constexpr size_t kLanes = sizeof(__m128i) / sizeof(Word);
  Mask mask = 0;
  size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const __m128i equal = _mm_cmpeq_epi32(_mm_loadu_si128(reinterpret_cast<const __m128i*>(left + i)),
                                          _mm_loadu_si128(reinterpret_cast<const __m128i*>(right + i)));
    mask |= static_cast<Mask>(_mm_movemask_ps(_mm_castsi128_ps(equal)) ^ 0xf) << i;
  }
  for (; i < count; ++i) mask |= Mask{left[i] != right[i]} << i;
  return mask;
}

}  // namespace

/// Where a fiber's words differ from an image's.
struct StackImages::Differences {
  Differences() = default;
  Differences(std::span<const Word> words, Image& other) : image(&other) {
    for (size_t first = 0; first < words.size(); first += kGroupWords) {
      const Mask mask = compare_group(&words[first], &other.words[first], std::min(kGroupWords, words.size() - first));
      masks[first / kGroupWords] = mask;
      count += std::popcount(mask);
      groups |= Mask{mask != 0} << first / kGroupWords;
    }
  }

  Image* image = nullptr;
  uint32_t count = 0;
  Mask groups = 0;
  std::array<Mask, kMostGroups> masks;
};

/// An image that is as close as usual, or else a new one, or else the closest. None if that would not halve the size.
StackImages::Differences StackImages::choose(const FiberControl& control) {
  const std::span<const Word> words = saved_words(control);
  Differences closest;
  for (Image& image : images_) {
    if (image.users == 0 || image.below != control.saved_below || image.words.size() != words.size()) continue;
    const Differences differences(words, image);
    if (differences.count > words.size() / 2) continue;
    if (image.usual_differences == 0) image.usual_differences = differences.count;
    if (2 * differences.count <= 3 * image.usual_differences) return differences;
    if (closest.image == nullptr || differences.count < closest.count) closest = differences;
  }
  Image* unused = std::ranges::find(images_, 0, &Image::users);
  if (unused == images_.end()) return closest;
  *unused = {{words.begin(), words.end()}, control.saved_below};
  return {words, *unused};
}

void StackImages::pack(FiberControl& control) {
  if (control.saved_size > kMostGroups * kGroupWords * sizeof(Word) || control.saved_size % sizeof(Word) != 0) return;
  const Differences differences = choose(control);
  if (differences.image == nullptr) return;
  auto* packed = new std::byte[(1 + std::popcount(differences.groups) + differences.count) * sizeof(Word)];
  auto* next = reinterpret_cast<Word*>(packed);
  *next++ = static_cast<Word>(differences.image - images_.data()) << kMostGroups | differences.groups;
  for (Mask groups = differences.groups; groups != 0; groups &= groups - 1) {
    const Word* group = saved_words(control).data() + std::countr_zero(groups) * kGroupWords;
    Mask mask = *next++ = differences.masks[std::countr_zero(groups)];
    for (; mask != 0; mask &= mask - 1) *next++ = group[std::countr_zero(mask)];
  }
  ++differences.image->users;
  delete[] std::exchange(control.saved, packed);
  control.is_packed = true;
}

void StackImages::unpack(FiberControl& control, std::byte* target) {
  const auto* next = reinterpret_cast<const Word*>(control.saved);
  const Word header = *next++;
  Image& image = images_[header >> kMostGroups];
  std::memcpy(target, image.words.data(), control.saved_size);
  for (Mask groups = header & ((1U << kMostGroups) - 1); groups != 0; groups &= groups - 1) {
    std::byte* group = target + std::countr_zero(groups) * kGroupWords * sizeof(Word);
    for (Mask mask = *next++; mask != 0; mask &= mask - 1) {
      std::memcpy(group + std::countr_zero(mask) * sizeof(Word), next++, sizeof(Word));
    }
  }
  if (--image.users == 0) image = {};
  delete[] std::exchange(control.saved, nullptr);
  control.is_packed = false;
}

}  // namespace heddle::threading
