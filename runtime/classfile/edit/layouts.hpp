#pragma once

// The shapes of attributes, as data. Loading, saving, parsing and printing each interpret this one table, so a new
// attribute is a new row. Only `Code`, `StackMapTable`, `Record` and `BootstrapMethods` have code of their own.

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/classfile/attribute_kinds.hpp"

namespace heddle::classfile {

/// Which meanings the bits of a set of flags have.
enum class FlagSet : uint8_t { Class, Field, Method, Parameter, Module, Requires, Exports };

struct Alternative;

/// One operand: how it is stored, how it is written, and which members of `Value` hold it.
struct Part {
  enum class Kind : uint8_t {
    U1,         ///< `number`.
    U2,         ///< `number`.
    Zero,       ///< A byte that is always 0, and has no text.
    Flags,      ///< `number`.
    Constant,   ///< `constant`, with the tag `tag`. `Unusable` stands for any number or string.
    Quoted,     ///< `constant`: text that is no name.
    Boolean,    ///< `constant`.
    Label,      ///< `text`.
    End,        ///< `text`: a label, stored as its distance from the one before.
    Rest,       ///< `text`: all that remains of the attribute.
    List,       ///< `items`, each with one row of `parts` as its own `items`.
    ShortList,  ///< The same, with a count of one byte.
    Choice,     ///< The tag of one of `alternatives` in `number`, and its parts in `items`.
  };

  Kind kind;
  std::string_view keyword = {};  ///< Comes first in text.
  Tag tag = Tag::Unusable;
  bool optional = false;  ///< Index 0 or an empty list, which text leaves out along with the keyword.
  FlagSet flags = {};
  std::span<const Part> parts = {};
  const Alternative* alternatives = nullptr;  ///< Ends at one without a word.

  /// Null if there is none.
  const Alternative* alternative(uint16_t code) const;
  const Alternative* alternative(std::string_view word) const;
};

struct Alternative {
  uint8_t code = 0;
  std::string_view word = {};
  std::span<const Part> parts = {};
};

/// An attribute is stored as the rows of each layout that names it, in the table's order.
struct Layout {
  enum class Rows : uint8_t { One, CountedInU1, CountedInU2 };

  std::string_view directive;
  std::string_view attribute;
  uint8_t places;
  Rows rows;
  std::span<const Part> parts = {};
  std::string_view text_order = {};  ///< The parts' indices as digits, if text has them in another order.

  bool applies_to(Place place) const { return (places & static_cast<uint8_t>(place)) != 0; }
  size_t part_in_text(size_t i) const { return text_order.empty() ? i : text_order[i] - '0'; }
};

/// Null if there is none. A module descriptor counts as `Place::Class`.
const Layout* find_directive(std::string_view directive);
/// Empty if the attribute is unknown in that place.
std::span<const Layout> find_layouts(std::string_view attribute, Place place);

}  // namespace heddle::classfile
