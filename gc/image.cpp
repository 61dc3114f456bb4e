// Objects are packed into pieces, each of which a heap can take in one step: one large object, or less than
// `kLargeObjectSize` of others. A saved reference is its piece's number, from 1, above its place in the piece.
//
// An image is its roots and the count of its pieces. Each piece is then its words, a bit for each that is a reference,
// and the offsets of some of its objects. A list starts with its length.

#include "gc/image.hpp"

#include <bit>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "gc/heap.hpp"

namespace heddle::gc {
namespace {

constexpr size_t kWordSize = sizeof(uint32_t);
constexpr unsigned kWordBits = 32;
constexpr unsigned kPlaceBits = std::countr_zero(kLargeObjectSize >> kRefShift);

constexpr size_t kBytesBetweenStarts = 256;

void append(std::vector<uint32_t>& image, const std::vector<uint32_t>& list) {
  image.push_back(static_cast<uint32_t>(list.size()));
  image.insert(image.end(), list.begin(), list.end());
}

class Packer {
 public:
  Packer(const ReferenceLayout& references, void (*inspect)(Object*)) : references_(references), inspect_(inspect) {}

  /// Returns the saved form of `ref`.
  uint32_t add(Ref ref) {
    if (!ref) return 0;
    const auto [entry, is_new] = saved_.try_emplace(ref.bits());
    if (!is_new) return entry->second;
    inspect_(ref.get());
    const size_t size = size_of(ref.get());
    if (pieces_.empty() || pieces_.back().size + size >= kLargeObjectSize) pieces_.emplace_back();
    Piece& piece = pieces_.back();
    entry->second = static_cast<uint32_t>(pieces_.size() << kPlaceBits | piece.size >> kRefShift);
    piece.objects.push_back(ref.get());
    piece.size += size;
    return entry->second;
  }

  /// Scanning a piece may add to it and to those after it.
  void write_pieces(std::vector<uint32_t>& image) {
    const size_t count_at = image.size();
    image.push_back(0);
    // NOLINTNEXTLINE(modernize-loop-convert): it grows
    for (size_t piece = 0; piece < pieces_.size(); ++piece) {
      std::vector<uint32_t> words;
      std::vector<uint32_t> bitmap;
      std::vector<uint32_t> starts;
      for (size_t i = 0; i < pieces_[piece].objects.size(); ++i) {
        const auto offset = static_cast<uint32_t>(words.size() * kWordSize);
        if (starts.empty() || offset - starts.back() >= kBytesBetweenStarts) starts.push_back(offset);
        write_object(pieces_[piece].objects[i], words, bitmap);
      }
      for (const auto* list : {&words, &bitmap, &starts}) append(image, *list);
    }
    image[count_at] = static_cast<uint32_t>(pieces_.size());
  }

 private:
  struct Piece {
    std::vector<Object*> objects;
    size_t size = 0;
  };

  void write_object(Object* object, std::vector<uint32_t>& words, std::vector<uint32_t>& bitmap) {
    const auto* source = reinterpret_cast<const uint32_t*>(object);
    const size_t first = words.size();
    words.insert(words.end(), source, source + size_of(object) / kWordSize);
    words[first + offsetof(Object, lock_word) / kWordSize] = 0;
    bitmap.resize((words.size() + kWordBits - 1) / kWordBits);
    const auto write_reference = [&](Ref& slot) {
      if (!slot) return;
      const size_t index = first + (&slot - reinterpret_cast<Ref*>(object));
      words[index] = add(slot);
      bitmap[index / kWordBits] |= 1U << index % kWordBits;
    };
    for_each_slot(object, write_reference);
    if (object->shape().is_reference()) write_reference(object->field<Ref>(references_.referent));
  }

  const ReferenceLayout references_;
  void (*const inspect_)(Object*);
  std::unordered_map<uint32_t, uint32_t> saved_;
  std::vector<Piece> pieces_;
};

struct LoadedPiece {
  Ref* words = nullptr;
  std::span<const uint32_t> bitmap;
  /// Then it is young, as any new large object is.
  bool is_large = false;
};

}  // namespace

std::vector<uint32_t> save_image(std::span<const Ref> roots, const ReferenceLayout& references,
                                 void (*inspect)(Object* object)) {
  Packer packer(references, inspect);
  std::vector<uint32_t> saved_roots;
  for (const Ref root : roots) saved_roots.push_back(packer.add(root));
  std::vector<uint32_t> image;
  append(image, saved_roots);
  packer.write_pieces(image);
  return image;
}

std::vector<Ref> load_image(std::span<const uint32_t> image, Heap& heap) {
  const auto take = [&](size_t count) { return std::exchange(image, image.subspan(count)).first(count); };
  const auto take_list = [&] { return take(take(1)[0]); };
  const std::span<const uint32_t> saved_roots = take_list();
  // Null is the start of piece 0.
  std::vector<LoadedPiece> pieces(1 + take(1)[0]);
  for (LoadedPiece& piece : std::span(pieces).subspan(1)) {
    const std::span<const std::byte> objects = std::as_bytes(take_list());
    piece.bitmap = take_list();
    piece.words = reinterpret_cast<Ref*>(heap.adopt(objects, take_list()));
    piece.is_large = objects.size() >= kLargeObjectSize;
    if (piece.words == nullptr) throw std::runtime_error("the heap is too small for the saved objects");
  }

  const auto load = [&](uint32_t saved) {
    const Ref start(reinterpret_cast<Object*>(pieces[saved >> kPlaceBits].words));
    return Ref::from_bits(start.bits() + saved % (1U << kPlaceBits));
  };
  for (const LoadedPiece& piece : pieces) {
    for (size_t i = 0; i < piece.bitmap.size(); ++i) {
      for (uint32_t bits = piece.bitmap[i]; bits != 0; bits &= bits - 1) {
        Ref& slot = piece.words[i * kWordBits + std::countr_zero(bits)];
        if (pieces[slot.bits() >> kPlaceBits].is_large) after_write(reinterpret_cast<Object*>(piece.words), &slot);
        slot = load(slot.bits());
      }
    }
  }
  std::vector<Ref> roots;
  roots.reserve(saved_roots.size());
  for (const uint32_t saved : saved_roots) roots.push_back(load(saved));
  return roots;
}

}  // namespace heddle::gc
