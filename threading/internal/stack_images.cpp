#include "threading/internal/stack_images.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <new>
#include <span>
#include <utility>

namespace heddle::threading {
namespace {

using Word = uint32_t;
constexpr size_t kWordsPerMask = 32;
/// Bounds what the images of one stack can hold.
constexpr size_t kLargestPacked = size_t{16} << 10;

std::span<const Word> saved_words(const FiberControl& control) {
  return {reinterpret_cast<const Word*>(control.saved), control.saved_size / sizeof(Word)};
}

size_t mask_count(size_t words) { return (words + kWordsPerMask - 1) / kWordsPerMask; }

uint32_t count_differences(std::span<const Word> words, const Word* image) {
  uint32_t count = 0;
  for (size_t i = 0; i < words.size(); ++i) count += words[i] != image[i] ? 1 : 0;
  return count;
}

}  // namespace

/// The closest image, or a new one if none is close and there is room. Null if there is neither.
StackImages::Image* StackImages::choose(const FiberControl& control, uint32_t& differences) {
  const std::span<const Word> words = saved_words(control);
  Image* closest = nullptr;
  differences = words.size() / 2;
  for (Image& image : images_) {
    if (image.users == 0 || image.below != control.saved_below || image.words.size() != words.size()) continue;
    if (const uint32_t count = count_differences(words, image.words.data()); count < differences) {
      differences = count;
      closest = &image;
    }
  }
  if (closest != nullptr) {
    if (closest->usual_differences == 0) closest->usual_differences = differences;
    if (2 * differences <= 3 * closest->usual_differences) return closest;
  }
  Image* unused = std::ranges::find(images_, 0, &Image::users);
  if (unused == images_.end()) return closest;
  *unused = {{words.begin(), words.end()}, control.saved_below};
  differences = 0;
  return unused;
}

void StackImages::pack(FiberControl& control) {
  if (control.saved_size > kLargestPacked || control.saved_size % sizeof(Word) != 0) return;
  uint32_t differences = 0;
  Image* image = choose(control, differences);
  if (image == nullptr) return;
  const std::span<const Word> words = saved_words(control);
  auto* packed = new (std::nothrow) std::byte[(1 + mask_count(words.size()) + differences) * sizeof(Word)];
  if (packed == nullptr) return;

  auto* masks = reinterpret_cast<Word*>(packed);
  *masks++ = image - images_.data();
  Word* next = masks + mask_count(words.size());
  for (size_t first = 0; first < words.size(); first += kWordsPerMask) {
    Word mask = 0;
    for (size_t i = 0; i < std::min(kWordsPerMask, words.size() - first); ++i) {
      mask |= Word{words[first + i] != image->words[first + i]} << i;
    }
    for (*masks++ = mask; mask != 0; mask &= mask - 1) *next++ = words[first + std::countr_zero(mask)];
  }
  ++image->users;
  delete[] std::exchange(control.saved, packed);
  control.is_packed = true;
}

void StackImages::unpack(FiberControl& control, std::byte* target) {
  const auto* masks = reinterpret_cast<const Word*>(control.saved);
  Image& image = images_[*masks++];
  std::memcpy(target, image.words.data(), control.saved_size);
  const Word* next = masks + mask_count(image.words.size());
  for (size_t first = 0; first < image.words.size(); first += kWordsPerMask) {
    for (Word mask = *masks++; mask != 0; mask &= mask - 1) {
      std::memcpy(target + (first + std::countr_zero(mask)) * sizeof(Word), next++, sizeof(Word));
    }
  }
  if (--image.users == 0) image = {};
  delete[] std::exchange(control.saved, nullptr);
  control.is_packed = false;
}

}  // namespace heddle::threading
