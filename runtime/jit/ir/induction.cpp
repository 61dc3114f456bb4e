#include "runtime/jit/ir/induction.hpp"

namespace heddle::runtime::jit {

Offset split_offset(Node* value) {
  const bool adds_constant = value->op == Op::Add && !is_real(value->kind) && value->input(1)->is_constant();
  return adds_constant ? Offset{value->input(0), value->input(1)->constant} : Offset{value, 0};
}

int64_t step_of(const Node& phi) {
  const Offset next = split_offset(phi.input(1));
  return next.base == &phi ? next.amount : 0;
}

void bound_loop_phis(Reducer& reducer, Block& header) {
  for (Node* phi : header.phis) {
    const Facts& first = phi->input(0)->facts;
    const Facts& next = reducer.facts(phi->input(1));
    const Facts any = Facts::any(phi->kind);
    const int64_t step = step_of(*phi);
    phi->facts = either(first, next);
    // A sum that has wrapped round lies within one step of the far end.
    if (step > 0 && next.min >= any.min + step) phi->facts.min = first.min;
    if (step < 0 && next.max <= any.max + step) phi->facts.max = first.max;
  }
}

}  // namespace heddle::runtime::jit
