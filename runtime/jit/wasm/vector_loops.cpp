#include "runtime/jit/wasm/vector_loops.hpp"

#include <algorithm>
#include <bit>

#include "runtime/jit/ir/induction.hpp"

namespace heddle::runtime::jit::wasm {
namespace {

constexpr unsigned kVectorBytes = 16;
/// An engine checks its stack in every round, which costs as much as a short body.
constexpr unsigned kCopies = 4;
constexpr size_t kMostNodes = 60;

std::string_view shape_of(Kind kind) {
  return is_real(kind) ? (is_wide(kind) ? "f64x2" : "f32x4") : (is_wide(kind) ? "i64x2" : "i32x4");
}

/// Empty if there is none.
std::string instruction_for(const Node& node) {
  const auto named = [&](std::string_view name) { return fmt::format("{}.{}", shape_of(node.kind), name); };
  switch (node.op) {
    case Op::Add: return named("add");
    case Op::Sub: return named("sub");
    case Op::Mul: return named("mul");
    case Op::Neg: return named("neg");
    case Op::Shl: return named("shl");
    case Op::Shr: return named("shr_s");
    case Op::Ushr: return named("shr_u");
    case Op::Sqrt: return named("sqrt");
    case Op::Div: return is_real(node.kind) ? named("div") : "";
    case Op::Abs: return is_real(node.kind) ? named("abs") : "";
    case Op::And: return "v128.and";
    case Op::Or: return "v128.or";
    case Op::Xor: return "v128.xor";
    default: return "";
  }
}

class VectorWriter {
 public:
  VectorWriter(const Loop& loop, Expressions& expressions)
      : loop_(loop), expressions_(expressions), name_(fmt::format("$vectors{}", loop.header->id)) {}

  std::optional<VectorLoop> write() {
    const auto suits = [&](const Block* block) { return take_block(*block); };
    if (!take_phis() || !std::ranges::all_of(loop_.blocks, suits) || accesses_.empty()) return std::nullopt;
    line("block {}", name_);
    write_count();
    write_places();
    line("(local.set {} (i32.const 0))", passed_);
    for (const Node* value : splats_) {
      line("(local.set {} ({}.splat {}))", vector_of(*value), shape_of(value->kind), expressions_.value(value));
    }
    for (const Node* sum : sums_) line("(local.set {} (i32x4.splat (i32.const 0)))", vector_of(*sum));
    const auto store = std::ranges::find(accesses_, Op::Store, &Node::op);
    // Single elements come first, until stores no longer straddle cache lines. A sum would count them in every lane.
    if (store != accesses_.end() && sums_.empty()) {
      write_rounds(lane_bytes_, fmt::format("(i32.and (i32.add {} (i32.const {})) (i32.const {}))", address_of(**store),
                                            (*store)->constant, kVectorBytes - 1));
    }
    for (const unsigned bytes : {kCopies * kVectorBytes, kVectorBytes}) write_rounds(bytes, "");
    line("(local.set $v{0} (i32.add (local.get $v{0}) (i32.shr_u (local.get {1}) (i32.const {2}))))", counter_->id,
         passed_, std::countr_zero(lane_bytes_));
    for (const Node* sum : sums_) {
      for (unsigned lane = 0; lane < kVectorBytes / lane_bytes_; lane++) {
        line("(local.set $v{0} ({1}.add (local.get $v{0}) ({2}.extract_lane {3} (local.get {4}))))", sum->id,
             type_name(sum->kind), shape_of(sum->kind), lane, vector_of(*sum));
      }
    }
    line("end");
    return std::move(result_);
  }

 private:
  template <typename... Values>
  void line(fmt::format_string<Values...> format, Values&&... values) {
    result_.lines.push_back(fmt::format(format, std::forward<Values>(values)...));
  }

  std::string local(std::string_view suffix, std::string_view type) {
    result_.locals.push_back(fmt::format("(local {}.{} {})", name_, suffix, type));
    return fmt::format("{}.{}", name_, suffix);
  }

  std::string vector_of(const Node& node) const { return fmt::format("{}.v{}", name_, node.id); }
  std::string place_of(const Node& access) const { return fmt::format("{}.at{}", name_, access.id); }
  void declare_vector(const Node& node) { local(fmt::format("v{}", node.id), "v128"); }

  /// All lanes have one width.
  bool has_lanes(Kind kind) {
    const unsigned bytes = is_wide(kind) ? 8 : 4;
    if (lane_bytes_ == 0) lane_bytes_ = bytes;
    return kind != Kind::Ref && bytes == lane_bytes_;
  }

  /// The loop may carry a counter that rises by one, and sums of whole numbers, whose order does not matter.
  bool take_phis() {
    for (Node* phi : loop_.header->phis) {
      const Node& next = *phi->input(1);
      if (counter_ == nullptr && phi->kind == Kind::Int && step_of(*phi) == 1) {
        counter_ = phi;
      } else if (next.op == Op::Add && !is_real(phi->kind) && (next.input(0) == phi) != (next.input(1) == phi)) {
        sums_.push_back(phi);
        declare_vector(*phi);
      } else {
        return false;
      }
    }
    return counter_ != nullptr;
  }

  /// The value in the first round of a node that rises with the counter. Empty for any other.
  std::string first_of(const Node& node) {
    if (&node == counter_) return expressions_.value(&node);
    if ((node.op != Op::Add && node.op != Op::Sub) || loop_.is_invariant(&node)) return "";
    const size_t rising = node.op == Op::Add && loop_.is_invariant(node.input(0)) ? 1 : 0;
    const Node* fixed = node.input(1 - rising);
    const std::string first = loop_.is_invariant(fixed) ? first_of(*node.input(rising)) : "";
    if (first.empty()) return "";
    return fmt::format("(i32.{} {} {})", node.op == Op::Add ? "add" : "sub", first, expressions_.value(fixed));
  }

  /// The blocks must be one path, which is left only when a rising value reaches a limit.
  bool take_block(const Block& block) {
    if (block.loop != &loop_ || (&block != loop_.header && !block.phis.empty())) return false;
    if (!std::ranges::all_of(block.nodes, [&](const Node* node) { return take_node(*node); })) return false;
    if (block.end->op != Op::Branch) return block.end->op == Op::Goto;
    const Node& test = *block.end->input(0);
    if (loop_.contains(block.successors[1]) || (test.op != Op::Less && test.op != Op::Below)) return false;
    tests_.push_back(&test);
    return !first_of(*test.input(0)).empty() && loop_.is_invariant(test.input(1));
  }

  const Node* sum_advanced_by(const Node& node) const {
    const auto sum = std::ranges::find(sums_, &node, [](const Node* phi) { return phi->input(1); });
    return sum != sums_.end() ? *sum : nullptr;
  }

  bool take_node(const Node& node) {
    if (++node_count_ > kMostNodes) return false;
    if (is_condition(node.op) || !first_of(node).empty()) return true;
    if (node.op == Op::Load || node.op == Op::Store) {
      if (node.aliasing != Aliasing::Element || size_of(node.type) < 4 || !has_lanes(kind_of(node.type)) ||
          !loop_.is_invariant(node.input(0)) || node.index() == nullptr || first_of(*node.index()).empty() ||
          (node.op == Op::Store && !take_operand(node.value()))) {
        return false;
      }
      accesses_.push_back(&node);
      local(fmt::format("at{}", node.id), "i32");
    } else if (const Node* sum = sum_advanced_by(node)) {
      if (!take_operand(node.input(node.input(0) == sum ? 1 : 0))) return false;
    } else if (instruction_for(node).empty() || !take_operand(node.input(0))) {
      return false;
    } else if (node.inputs.size() > 1) {
      const Node* second = node.input(1);
      if (!(is_shift(node) ? loop_.is_invariant(second) && second->kind == Kind::Int : take_operand(second)))
        return false;
    }
    steps_.push_back(&node);
    if (node.op != Op::Store) declare_vector(node);
    return true;
  }

  /// A sum is no operand, since a lane holds only a part of it.
  bool take_operand(const Node* value) {
    if (!has_lanes(value->kind)) return false;
    if (!loop_.is_invariant(value)) return std::ranges::count(steps_, value) != 0 && sum_advanced_by(*value) == nullptr;
    if (std::ranges::count(splats_, value) == 0) {
      declare_vector(*value);
      splats_.push_back(value);
    }
    return true;
  }

  static bool is_shift(const Node& node) { return node.op == Op::Shl || node.op == Op::Shr || node.op == Op::Ushr; }

  /// How many rounds pass every test. From zero up to a limit nothing wraps, and signs do not matter.
  void write_count() {
    line("(local.set {} (i32.const {}))", left_, INT32_MAX);
    for (const Node* test : tests_) {
      const std::string first = first_of(*test->input(0));
      const std::string limit = expressions_.value(test->input(1));
      line("(br_if {0} (i32.or (i32.lt_s {1} (i32.const 0)) (i32.ge_s {1} {2})))", name_, first, limit);
      line("(local.set {0} (select {1} (local.get {0}) (i32.lt_s {1} (local.get {0}))))", left_,
           fmt::format("(i32.sub {} {})", limit, first));
    }
  }

  /// Two arrays may be one. A store must then meet another access in the same lane, or in another vector.
  void write_places() {
    for (auto access = accesses_.begin(); access != accesses_.end(); ++access) {
      const Node& node = **access;
      line("(local.set {} (i32.add {} (i32.shl {} (i32.const {}))))", place_of(node), expressions_.value(node.input(0)),
           first_of(*node.index()), std::countr_zero(lane_bytes_));
      for (const Node* other : std::span(accesses_.begin(), access)) {
        if (node.op != Op::Store && other->op != Op::Store) continue;
        const std::string gap = fmt::format("(i32.add (i32.sub (local.get {}) (local.get {})) (i32.const {}))",
                                            place_of(node), place_of(*other), node.constant - other->constant);
        line(
            "(br_if {0} (i32.and (i32.ne {1} (i32.const 0)) (i32.lt_u (i32.add {1} (i32.const {2})) (i32.const {3}))))",
            name_, gap, kVectorBytes - 1, 2 * kVectorBytes - 1);
      }
    }
  }

  std::string address_of(const Node& access) const {
    return fmt::format("(i32.add (local.get {}) (local.get {}))", place_of(access), passed_);
  }

  /// Takes `bytes` of each array at a time, while there are so many and `condition`, unless empty, is not zero.
  void write_rounds(unsigned bytes, const std::string& condition) {
    std::string goes_on = fmt::format("(i32.ge_s (local.get {}) (i32.const {}))", left_, bytes / lane_bytes_);
    if (!condition.empty()) goes_on = fmt::format("(select {} (i32.const 0) {})", goes_on, condition);
    line("{} if loop {}.by{}", goes_on, name_, bytes);
    for (unsigned offset = 0; offset < bytes; offset += kVectorBytes) {
      for (const Node* step : steps_) {
        step->op == Op::Load || step->op == Op::Store ? write_access(*step, offset, bytes < kVectorBytes)
                                                      : write_operation(*step);
      }
    }
    line("  (local.set {0} (i32.add (local.get {0}) (i32.const {1})))", passed_, bytes);
    line("  (local.set {0} (i32.sub (local.get {0}) (i32.const {1})))", left_, bytes / lane_bytes_);
    line("  (br_if {}.by{} {})", name_, bytes, goes_on);
    line("end end");
  }

  std::string read(const Node* value) const { return fmt::format("(local.get {})", vector_of(*value)); }

  void write_access(const Node& node, unsigned offset, bool is_one_lane) {
    const std::string address = fmt::format("offset={} {}", node.constant + offset, address_of(node));
    const Kind bits = lane_bytes_ == 8 ? Kind::Long : Kind::Int;
    if (node.op == Op::Store && is_one_lane) {
      line("  ({}.store {} ({}.extract_lane 0 {}))", type_name(bits), address, shape_of(bits), read(node.value()));
    } else if (node.op == Op::Store) {
      line("  (v128.store {} {})", address, read(node.value()));
    } else if (is_one_lane) {
      line("  (local.set {} ({}.splat ({}.load {})))", vector_of(node), shape_of(bits), type_name(bits), address);
    } else {
      line("  (local.set {} (v128.load {}))", vector_of(node), address);
    }
  }

  void write_operation(const Node& node) {
    std::string operands = read(node.input(0));
    if (node.inputs.size() > 1)
      operands += ' ' + (is_shift(node) ? expressions_.value(node.input(1)) : read(node.input(1)));
    const Node* sum = sum_advanced_by(node);
    line("  (local.set {} ({} {}))", vector_of(sum != nullptr ? *sum : node), instruction_for(node), operands);
  }

  const Loop& loop_;
  Expressions& expressions_;
  const std::string name_;
  const Node* counter_ = nullptr;
  unsigned lane_bytes_ = 0;
  size_t node_count_ = 0;
  std::vector<const Node*> sums_, tests_, accesses_, steps_, splats_;
  VectorLoop result_;
  /// The names of locals: the rounds that are still safe, and the bytes of each array that are done.
  const std::string left_ = local("left", "i32");
  const std::string passed_ = local("passed", "i32");
};

}  // namespace

std::optional<VectorLoop> write_vector_loop(const Loop& loop, Expressions& expressions) {
  return VectorWriter(loop, expressions).write();
}

}  // namespace heddle::runtime::jit::wasm
