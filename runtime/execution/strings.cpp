#include "runtime/execution/strings.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "runtime/classes/loading.hpp"
#include "runtime/classfile/modified_utf8.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"

namespace heddle::runtime {
namespace {

enum Coder : int8_t { Latin1, Utf16 };

constinit KnownField<Array*> string_value{"java/lang/String", "value"};
constinit KnownField<int8_t> string_coder{"java/lang/String", "coder"};

Object* wrap(Thread& thread, std::span<const uint8_t> bytes, Coder coder) {
  const Local value(thread, new_byte_array(thread, bytes));
  // Linking String itself makes strings, so this must not initialise it.
  Object* string = allocate_instance(thread, string_class.loaded());
  string_value.set(string, value.array());
  string_coder.set(string, coder);
  return string;
}

std::string_view bytes_of(Object* string) {
  Array* value = string_value.get(string);
  return {value->data<char>(), static_cast<size_t>(value->length)};
}

/// A weak set of strings, with open addressing so that a sweep reads one array.
class InternTable {
 public:
  Object* intern(Object* string) {
    const auto hash = static_cast<uint32_t>(std::hash<std::string_view>()(bytes_of(string)));
    const std::lock_guard guard(lock_);
    if (2 * count_ >= entries_.size()) rehash(std::max(kInitialSize, 2 * entries_.size()));
    Entry& entry = probe(hash, [&](Object* other) {
      return bytes_of(other) == bytes_of(string) && string_coder.get(other) == string_coder.get(string);
    });
    if (!entry.string) {
      entry = {Ref(string), hash};
      young_.push_back(entry);
      count_++;
    }
    return entry.string.get();
  }

  std::vector<Ref> strings() const {
    std::vector<Ref> all;
    for (const Entry& entry : entries_) {
      if (entry.string) all.push_back(entry.string);
    }
    return all;
  }

  void sweep(const gc::Liveness& liveness) {
    if (!liveness.is_whole()) return sweep_young(liveness);
    young_.clear();
    const size_t before = count_;
    for (Entry& entry : entries_) {
      if (!entry.string || liveness.update(entry.string)) continue;
      entry = {};
      count_--;
    }
    if (count_ != before) rehash(std::max(kInitialSize, std::bit_ceil(3 * count_)));
  }

 private:
  static constexpr size_t kInitialSize = 4096;

  struct Entry {
    Ref string;
    uint32_t hash = 0;
  };

  /// The entry whose string `matches`, or else the empty one where it belongs.
  template <typename Matches>
  Entry& probe(uint32_t hash, Matches matches) {
    for (size_t i = hash;; i++) {
      Entry& entry = entries_[i & (entries_.size() - 1)];
      if (!entry.string || (entry.hash == hash && matches(entry.string.get()))) return entry;
    }
  }

  void sweep_young(const gc::Liveness& liveness) {
    std::erase_if(young_, [&](Entry& young) {
      Entry& entry = probe(young.hash, [&](Object* string) { return string == young.string.get(); });
      if (!liveness.update(entry.string)) {
        erase(entry);
        return true;
      }
      young = entry;
      return !liveness.is_young(entry.string);
    });
  }

  /// The entries behind it are entered again, since they may have passed over it.
  void erase(Entry& entry) {
    entry = {};
    count_--;
    const size_t mask = entries_.size() - 1;
    for (size_t i = &entry - entries_.data() + 1; entries_[i & mask].string; i++) {
      enter(std::exchange(entries_[i & mask], {}));
    }
  }

  void enter(Entry entry) {
    probe(entry.hash, [](Object* /*other*/) { return false; }) = entry;
  }

  void rehash(size_t size) {
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(size))) {
      if (entry.string) enter(entry);
    }
  }

  threading::SpinLock lock_;
  std::vector<Entry> entries_;
  /// Copies of the entries whose strings may be young.
  std::vector<Entry> young_;
  size_t count_ = 0;
};

InternTable& interned = *new InternTable;

}  // namespace

Object* new_string(Thread& thread, std::string_view text) {
  if (!classfile::is_ascii(text)) return new_string(thread, classfile::to_utf16(text));
  return wrap(thread, {reinterpret_cast<const uint8_t*>(text.data()), text.size()}, Latin1);
}

Object* new_string(Thread& thread, std::u16string_view text) {
  if (std::all_of(text.begin(), text.end(), [](char16_t unit) { return unit <= 0xff; })) {
    return wrap(thread, std::vector<uint8_t>(text.begin(), text.end()), Latin1);
  }
  return wrap(thread, {reinterpret_cast<const uint8_t*>(text.data()), text.size() * sizeof(char16_t)}, Utf16);
}

Object* new_string_from_utf8(Thread& thread, std::string_view text) {
  std::u16string units;
  for (;;) {
    const size_t plain =
        std::find_if(text.begin(), text.end(), [](uint8_t byte) { return byte >= 0xf0; }) - text.begin();
    if (plain + 4 > text.size()) return new_string(thread, units + classfile::to_utf16(text));
    uint32_t point = text[plain] & 0x7;
    for (const char byte : text.substr(plain + 1, 3)) point = point << 6 | (byte & 0x3f);
    units += classfile::to_utf16(text.substr(0, plain));
    units += {static_cast<char16_t>(0xd7c0 + (point >> 10)), static_cast<char16_t>(0xdc00 | (point & 0x3ff))};
    text.remove_prefix(plain + 4);
  }
}

Array* new_strings_from_utf8(Thread& thread, std::span<const std::string> texts) {
  return make_array(thread, string_class.get(thread), texts.size(),
                    [&](size_t i) { return new_string_from_utf8(thread, texts[i]); });
}

int32_t string_length(Object* string) { return string_value.get(string)->length >> string_coder.get(string); }

char16_t string_char(Object* string, int32_t index) {
  Array* value = string_value.get(string);
  return string_coder.get(string) == Latin1 ? value->data<uint8_t>()[index] : value->data<char16_t>()[index];
}

std::u16string to_utf16(Object* string) {
  Array* value = string_value.get(string);
  if (string_coder.get(string) == Latin1) return {value->data<uint8_t>(), value->data<uint8_t>() + value->length};
  return {value->data<char16_t>(), value->length / sizeof(char16_t)};
}

std::string to_modified_utf8(Object* string) {
  const std::string_view bytes = bytes_of(string);
  const auto stands_alone = [](char byte) { return byte > 0; };
  if (string_coder.get(string) == Latin1 && std::all_of(bytes.begin(), bytes.end(), stands_alone)) {
    return std::string(bytes);
  }
  return classfile::to_modified_utf8(to_utf16(string));
}

std::string to_utf8(Object* string) {
  const std::u16string units = to_utf16(string);
  std::string text;
  for (size_t i = 0; i < units.size(); i++) {
    if (units[i] >> 10 == 0x36 && i + 1 < units.size() && units[i + 1] >> 10 == 0x37) {
      const uint32_t point = 0x10000 + ((units[i] & 0x3ff) << 10 | (units[i + 1] & 0x3ff));
      text += static_cast<char>(0xf0 | point >> 18);
      for (const int shift : {12, 6, 0}) text += static_cast<char>(0x80 | (point >> shift & 0x3f));
      i++;
    } else if (units[i] >> 11 == 0x1b) {
      text += '?';
    } else {
      // Apart from surrogates, only NUL is encoded differently.
      text += units[i] == 0 ? std::string(1, '\0') : classfile::to_modified_utf8({&units[i], 1});
    }
  }
  return text;
}

Object* intern(Object* string) { return interned.intern(string); }

std::vector<Ref> interned_strings() { return interned.strings(); }

void sweep_interned_strings(const gc::Liveness& liveness) { interned.sweep(liveness); }

}  // namespace heddle::runtime
