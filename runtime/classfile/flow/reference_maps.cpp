// Inside a subroutine, a row has only the references that all its callers agree on. The rest are in locals that the
// subroutine has not written, and are found in the row of the `jsr` that the frame's return address leads back to.
//
// `subroutines_` starts with a count and that many pairs (return bci, jsr bci). Then, for each row in a subroutine,
// come a count and that many records, innermost first: the subroutine's bci, a slot that holds its return address, and
// a bitmap of the locals that it has not written. A subroutine that has lost its return address needs no record, since
// its caller's locals can never be used again.

#include "runtime/classfile/flow/reference_maps.hpp"

#include "runtime/classfile/arena.hpp"
#include "runtime/classfile/flow/slot_types.hpp"
#include "runtime/classfile/flow/type_flow.hpp"

namespace heddle::classfile {
namespace {

constexpr Type kAnyReference = Type::of('A');
constexpr size_t kRecordHeaderWords = 2;

void set_bit(uint32_t* words, size_t bit) { words[bit / 32] |= 1U << bit % 32; }
bool test_bit(const uint32_t* words, size_t bit) { return (words[bit / 32] >> bit % 32 & 1) != 0; }

/// Tells references from other values, and checks nothing.
class ReferenceRules final : public FlowRules {
 public:
  explicit ReferenceRules(const ConstantPool& pool) : pool_(pool) {}

  static Frame entry_frame(const Member& method) {
    Frame frame(*method.code);
    size_t next = method.is_static() ? 0 : frame.store(0, kAnyReference);
    for (const std::string_view parameter : parameters(method.descriptor))
      next = frame.store(next, Type::of(parameter[0]));
    return frame;
  }

  void execute(const Instruction& instruction, Frame& frame) override {
    const OpcodeInfo& opcode = info(instruction.opcode);
    if (is_local_store(instruction.opcode)) {
      for (size_t i = opcode.popped_slots; i > 0; --i) frame.store_slot(instruction.index + i - 1, frame.pop_slot());
    } else if (is_stack_shuffle(instruction.opcode)) {
      frame.shuffle(opcode);
    } else {
      const Effect effect = opcode.fixed_effect ? Effect{opcode.popped_slots, opcode.pushes} : effect_of(instruction);
      frame.drop(effect.popped_slots);
      if (!effect.result.empty() && effect.result[0] != 'V') frame.push(Type::of(effect.result[0]));
    }
  }

  Type merge(Type /*a*/, Type /*b*/) override { return kTop; }
  Type merge_on_stack(Type /*a*/, Type /*b*/) override { return kTop; }
  Type caught_type(const ExceptionHandler& /*handler*/) override { return kAnyReference; }

 private:
  struct Effect {
    int popped_slots;
    std::string_view result;
  };

  Effect effect_of(const Instruction& instruction) const {
    const Opcode opcode = instruction.opcode;
    if (opcode == Opcode::Multianewarray) return {instruction.constant, "A"};
    if (opcode <= Opcode::Ldc2W) return {0, pool_.loadable_descriptor(instruction.index)};
    const std::string_view descriptor = pool_.name_and_type(pool_.second_u2(instruction.index)).descriptor;
    switch (opcode) {
      case Opcode::Getstatic: return {0, descriptor};
      case Opcode::Getfield: return {1, descriptor};
      case Opcode::Putstatic: return {slot_count(basic_type(descriptor)), ""};
      case Opcode::Putfield: return {1 + slot_count(basic_type(descriptor)), ""};
      case Opcode::Invokestatic:
      case Opcode::Invokedynamic: return {parameter_slots(descriptor), return_descriptor(descriptor)};
      default: return {1 + parameter_slots(descriptor), return_descriptor(descriptor)};
    }
  }

  const ConstantPool& pool_;
};

}  // namespace

void for_each_slot_types(const ClassFile& file, const Member& method,
                         const std::function<void(uint32_t bci, const Frame& types)>& visit) {
  ReferenceRules rules(file.pool);
  TypeFlow flow(*method.code, rules);
  flow.solve(ReferenceRules::entry_frame(method));
  flow.for_each_frame(visit);
}

class ReferenceMaps::Builder {
 public:
  Builder(const std::vector<TypeFlow::Call>& calls, size_t bitmap_words) : row_(kHeaderWords + bitmap_words) {
    if (calls.empty()) return;
    subroutines_.push_back(calls.size());
    for (const TypeFlow::Call& call : calls) subroutines_.insert(subroutines_.end(), {call.return_bci, call.jsr_bci});
  }

  /// Returns the number of the row that describes `frame`.
  uint16_t add(const Frame& frame) {
    std::fill(row_.begin(), row_.end(), 0);
    row_[kDepthWord] = frame.stack.size();
    if (!frame.subroutines.empty()) row_[kSubroutinesWord] = add_subroutines(frame);
    for_each_slot(frame, [&](uint32_t slot, Type type) {
      if (type.is_reference()) set_bit(&row_[kHeaderWords], slot);
    });

    // Neighbouring statements pass through the same few states, so a short search finds most repeats.
    constexpr size_t kRowsSearched = 8;
    for (size_t i = row_count_; i > 0 && i + kRowsSearched > row_count_; --i) {
      const uint32_t* known = &rows_[(i - 1) * row_.size()];
      if (known[kDepthWord] == row_[kDepthWord] && std::equal(row_.begin(), row_.end(), known)) return i - 1;
    }
    rows_.insert(rows_.end(), row_.begin(), row_.end());
    return row_count_++;
  }

  const std::vector<uint32_t>& rows() const { return rows_; }
  const std::vector<uint32_t>& subroutines() const { return subroutines_; }

 private:
  template <typename Visit>
  static void for_each_slot(const Frame& frame, Visit visit) {
    uint32_t slot = 0;
    for (const Type type : frame.locals) visit(slot++, type);
    for (const Type type : frame.stack) visit(slot++, type);
  }

  uint32_t add_subroutines(const Frame& frame) {
    const size_t start = subroutines_.size();
    subroutines_.push_back(0);
    for (auto active = frame.subroutines.rbegin(); active != frame.subroutines.rend(); ++active) {
      for_each_slot(frame, [&](uint32_t slot, Type type) {
        if (type != Type(Type::Kind::ReturnAddress, active->entry_bci)) return;
        ++subroutines_[start];
        subroutines_.insert(subroutines_.end(), {active->entry_bci, slot});
        const size_t bitmap = subroutines_.size();
        subroutines_.resize(bitmap + row_.size() - kHeaderWords);
        for (size_t local = 0; local < frame.locals.size(); ++local) {
          if (!active->written[local]) set_bit(&subroutines_[bitmap], local);
        }
      });
    }
    return start;
  }

  std::vector<uint32_t> row_;
  std::vector<uint32_t> rows_;
  size_t row_count_ = 0;
  std::vector<uint32_t> subroutines_;
};

ReferenceMaps::ReferenceMaps(const ClassFile& file, const Member& method, std::pmr::memory_resource& arena)
    : max_locals_(method.code->max_locals), bitmap_words_((max_locals_ + method.code->max_stack + 31) / 32) {
  ReferenceRules rules(file.pool);
  TypeFlow flow(*method.code, rules);
  flow.solve(ReferenceRules::entry_frame(method));

  const std::span<uint16_t> row_of_bci = allocate<uint16_t>(arena, method.code->bytecode.size());
  std::fill(row_of_bci.begin(), row_of_bci.end(), kNoRow);
  Builder builder(flow.calls(), bitmap_words_);
  flow.for_each_frame([&](uint32_t bci, const Frame& frame) { row_of_bci[bci] = builder.add(frame); });
  row_of_bci_ = row_of_bci.data();
  rows_ = copy_to<uint32_t>(arena, builder.rows());
  subroutines_ = copy_to<uint32_t>(arena, builder.subroutines());
}

/// Follows a frame's return addresses outwards, gathering each caller's references.
class ReferenceMaps::CallerSearch {
 public:
  using Bitmap = std::vector<uint32_t>;

  CallerSearch(const ReferenceMaps& maps, Slots locals, Slots stack)
      : maps_(maps), locals_(locals), stack_(stack), references_(maps.bitmap_words_) {}

  /// `unchanged` has the slots whose values are still what they were at `bci`.
  void search(uint32_t bci, const Bitmap& unchanged) {
    const uint32_t* row = maps_.row(bci);
    for (size_t i = 0; i < unchanged.size(); ++i) references_[i] |= row[kHeaderWords + i] & unchanged[i];
    if (row[kSubroutinesWord] == 0) return;

    const uint32_t* record = maps_.subroutines_ + row[kSubroutinesWord];
    for (uint32_t count = *record++; count > 0; --count, record += kRecordHeaderWords + unchanged.size()) {
      const uint32_t subroutine = record[0];
      const uint32_t slot = record[1];
      if (!test_bit(unchanged.data(), slot) || slot >= locals_.size() + stack_.size()) continue;
      if (std::find(followed_.begin(), followed_.end(), subroutine) != followed_.end()) continue;
      followed_.push_back(subroutine);
      Bitmap since_call = unchanged;
      for (size_t i = 0; i < since_call.size(); ++i) since_call[i] &= record[kRecordHeaderWords + i];
      search(jsr_returning_to(slot < locals_.size() ? locals_[slot] : stack_[slot - locals_.size()]), since_call);
    }
  }

  Bitmap take_references() { return std::move(references_); }

 private:
  uint32_t jsr_returning_to(uint32_t return_bci) const {
    const uint32_t* call = maps_.subroutines_;
    for (uint32_t count = *call++; count > 0; --count, call += 2) {
      if (call[0] == return_bci) return call[1];
    }
    throw std::logic_error("a frame's return address follows no jsr");
  }

  const ReferenceMaps& maps_;
  Slots locals_;
  Slots stack_;
  Bitmap references_;
  std::vector<uint32_t> followed_;
};

std::vector<uint32_t> ReferenceMaps::references_in_subroutine(uint32_t bci, Slots locals, Slots stack) const {
  CallerSearch search(*this, locals.first(max_locals_), stack);
  search.search(bci, CallerSearch::Bitmap(bitmap_words_, UINT32_MAX));
  return search.take_references();
}

}  // namespace heddle::classfile
