// The operations of the graph for which WebAssembly has no instruction.

#include "runtime/jit/wasm/support.hpp"

namespace heddle::runtime::jit::wasm {

std::string_view arithmetic_support() {
  return R"wat(
(func $reverse_bytes_i32 (param $x i32) (result i32)
  (i32.or (i32.rotr (i32.and (local.get $x) (i32.const 16711935)) (i32.const 8))
          (i32.and (i32.rotl (local.get $x) (i32.const 8)) (i32.const 16711935))))
(func $reverse_bytes_i64 (param $x i64) (result i64)
  (i64.or (i64.shl (i64.extend_i32_u (call $reverse_bytes_i32 (i32.wrap_i64 (local.get $x)))) (i64.const 32))
          (i64.extend_i32_u (call $reverse_bytes_i32 (i32.wrap_i64 (call $high (local.get $x)))))))
(func $high (param $x i64) (result i64)
  (i64.shr_s (local.get $x) (i64.const 32)))
(func $low (param $x i64) (result i64)
  (i64.and (local.get $x) (i64.const 4294967295)))
(func $multiply_high (param $a i64) (param $b i64) (result i64) (local $middle i64)
  (local.set $middle (i64.add (i64.mul (call $high (local.get $a)) (call $low (local.get $b)))
    (i64.shr_u (i64.mul (call $low (local.get $a)) (call $low (local.get $b))) (i64.const 32))))
  (i64.add (i64.add (i64.mul (call $high (local.get $a)) (call $high (local.get $b))) (call $high (local.get $middle)))
    (call $high
      (i64.add (i64.mul (call $low (local.get $a)) (call $high (local.get $b))) (call $low (local.get $middle))))))
(func $is_finite (param $x f64) (result i32)
  (f64.lt (f64.abs (local.get $x)) (f64.const inf)))
(func $is_ordinary (param $x f64) (result i32)
  (i32.and (call $is_finite (local.get $x)) (f64.ne (local.get $x) (f64.const 0))))
;; Long division in base two. Each subtraction is of numbers within a factor of two, and so is exact.
(func $remainder_f64 (param $x f64) (param $y f64) (result f64) (local $rest f64) (local $step f64)
  (local.set $rest (f64.abs (local.get $x)))
  (local.set $step (local.tee $y (f64.abs (local.get $y))))
  (if (i32.eqz (i32.and (call $is_finite (local.get $x)) (f64.gt (local.get $y) (f64.const 0))))
    (then (return (f64.const nan))))
  (loop $up
    (if (f64.le (f64.add (local.get $step) (local.get $step)) (local.get $rest)) (then
      (local.set $step (f64.add (local.get $step) (local.get $step)))
      (br $up))))
  (loop $down
    (if (f64.ge (local.get $rest) (local.get $y)) (then
      (local.set $rest (select (f64.sub (local.get $rest) (local.get $step)) (local.get $rest)
                               (f64.ge (local.get $rest) (local.get $step))))
      (local.set $step (f64.mul (local.get $step) (f64.const 0.5)))
      (br $down))))
  (f64.copysign (local.get $rest) (local.get $x)))
;; These two take and give bits.
(func $remainder_i64 (param $x i64) (param $y i64) (result i64)
  (i64.reinterpret_f64 (call $remainder_f64 (f64.reinterpret_i64 (local.get $x)) (f64.reinterpret_i64 (local.get $y)))))
(func $remainder_i32 (param $x i32) (param $y i32) (result i32)
  (i32.reinterpret_f32 (f32.demote_f64 (call $remainder_f64
    (f64.promote_f32 (f32.reinterpret_i32 (local.get $x))) (f64.promote_f32 (f32.reinterpret_i32 (local.get $y)))))))
;; What rounding takes from a + b.
(func $sum_error (param $a f64) (param $b f64) (result f64) (local $sum f64) (local $of_b f64)
  (local.set $of_b (f64.sub (local.tee $sum (f64.add (local.get $a) (local.get $b))) (local.get $a)))
  (f64.add (f64.sub (local.get $a) (f64.sub (local.get $sum) (local.get $of_b))) (f64.sub (local.get $b) (local.get $of_b))))
(func $has_same_sign (param $a f64) (param $b f64) (result i32)
  (i64.ge_s (i64.xor (i64.reinterpret_f64 (local.get $a)) (i64.reinterpret_f64 (local.get $b))) (i64.const 0)))
;; An inexact sum goes to its odd neighbour, so that rounding it again gives what rounding once would.
(func $sum_to_odd (param $a f64) (param $b f64) (result f64) (local $sum f64) (local $error f64)
  (local.set $sum (f64.add (local.get $a) (local.get $b)))
  (local.set $error (call $sum_error (local.get $a) (local.get $b)))
  (if (i32.eqz (call $is_ordinary (local.get $error))) (then (return (local.get $sum))))
  (f64.reinterpret_i64 (i64.or (i64.const 1) (i64.sub (i64.reinterpret_f64 (local.get $sum))
    (i64.extend_i32_u (i32.eqz (call $has_same_sign (local.get $sum) (local.get $error))))))))
(func $multiply_add_f32 (param $a f32) (param $b f32) (param $c f32) (result f32)
  (f32.demote_f64 (call $sum_to_odd (f64.mul (f64.promote_f32 (local.get $a)) (f64.promote_f32 (local.get $b)))
                                    (f64.promote_f32 (local.get $c)))))
(func $power_of_two (param $n i32) (result f64)
  (f64.reinterpret_i64 (i64.shl (i64.extend_i32_u (i32.add (local.get $n) (i32.const 1023))) (i64.const 52))))
;; Multiplies by a power of two. If the number or the result is near 1, only the second step can round.
(func $scale (param $x f64) (param $n i32) (result f64) (local $half i32)
  (if (i32.gt_s (local.get $n) (i32.const 1400)) (then (local.set $n (i32.const 1400))))
  (if (i32.lt_s (local.get $n) (i32.const -1400)) (then (local.set $n (i32.const -1400))))
  (local.set $half (i32.shr_s (local.get $n) (i32.const 1)))
  (f64.mul (f64.mul (local.get $x) (call $power_of_two (local.get $half)))
           (call $power_of_two (i32.sub (local.get $n) (local.get $half)))))
(func $exponent (param $x f64) (result i32) (local $biased i32)
  (local.set $biased (i32.wrap_i64 (i64.shr_u (i64.reinterpret_f64 (f64.abs (local.get $x))) (i64.const 52))))
  (if (result i32) (local.get $biased)
    (then (i32.sub (local.get $biased) (i32.const 1023)))
    (else (i32.sub (call $exponent (call $scale (local.get $x) (i32.const 64))) (i32.const 64)))))
(func $upper_half (param $x f64) (result f64) (local $spread f64)
  (local.set $spread (f64.mul (local.get $x) (f64.const 134217729)))
  (f64.sub (local.get $spread) (f64.sub (local.get $spread) (local.get $x))))
;; What rounding takes from a * b, by Dekker's method.
(func $product_error (param $a f64) (param $b f64) (result f64) (local $a1 f64) (local $a2 f64) (local $b1 f64) (local $b2 f64)
  (local.set $a2 (f64.sub (local.get $a) (local.tee $a1 (call $upper_half (local.get $a)))))
  (local.set $b2 (f64.sub (local.get $b) (local.tee $b1 (call $upper_half (local.get $b)))))
  (f64.sub (f64.mul (local.get $a1) (local.get $b1)) (f64.mul (local.get $a) (local.get $b)))
  (f64.add (f64.mul (local.get $a1) (local.get $b2)))
  (f64.add (f64.mul (local.get $a2) (local.get $b1)))
  (f64.add (f64.mul (local.get $a2) (local.get $b2))))
;; Boldo and Melquiond's method, on operands that are scaled to where nothing overflows or underflows.
(func $multiply_add_f64 (param $a f64) (param $b f64) (param $c f64) (result f64)
  (local $n i32) (local $lead i32) (local $product f64) (local $head f64) (local $tail f64) (local $result f64)
  (local $lost f64)
  (local.set $product (f64.mul (local.get $a) (local.get $b)))
  (if (i32.eqz (i32.and (call $is_ordinary (local.get $a)) (call $is_ordinary (local.get $b))))
    (then (return (f64.add (local.get $product) (local.get $c)))))
  (if (i32.eqz (call $is_ordinary (local.get $c)))
    (then (return (select (local.get $product) (local.get $c) (call $is_finite (local.get $c))))))
  (local.set $n (i32.add (call $exponent (local.get $a)) (call $exponent (local.get $b))))
  (local.set $lead (i32.sub (call $exponent (local.get $c)) (local.get $n)))
  (if (i32.gt_s (local.get $lead) (i32.const 60)) (then (return (local.get $c))))
  ;; Far below the product, only its sign matters.
  (if (i32.lt_s (local.get $lead) (i32.const -200)) (then (local.set $lead (i32.const -200))))
  (local.set $a (call $scale (local.get $a) (i32.sub (i32.const 0) (call $exponent (local.get $a)))))
  (local.set $b (call $scale (local.get $b) (i32.sub (i32.const 0) (call $exponent (local.get $b)))))
  (local.set $c (call $scale (local.get $c) (i32.sub (local.get $lead) (call $exponent (local.get $c)))))
  (local.set $product (f64.mul (local.get $a) (local.get $b)))
  (local.set $head (f64.add (local.get $product) (local.get $c)))
  (local.set $tail (call $sum_to_odd (call $sum_error (local.get $product) (local.get $c))
                                     (call $product_error (local.get $a) (local.get $b))))
  (local.set $result (call $scale (f64.add (local.get $head) (local.get $tail)) (local.get $n)))
  ;; A subnormal result is rounded twice. That is wrong only if the first rounding made a tie.
  (local.set $lost (f64.sub (f64.add (local.get $head) (local.get $tail))
                            (call $scale (local.get $result) (i32.sub (i32.const 0) (local.get $n)))))
  (local.set $tail (call $sum_error (local.get $head) (local.get $tail)))
  (if (i32.and (f64.eq (call $scale (f64.abs (local.get $lost)) (i32.add (local.get $n) (i32.const 1075))) (f64.const 1))
               (i32.and (call $is_ordinary (local.get $tail)) (call $has_same_sign (local.get $tail) (local.get $lost))))
    (then (return (f64.copysign (f64.add (local.get $result) (f64.copysign (f64.const 5e-324) (local.get $lost)))
                                (local.get $result)))))
  (local.get $result))
)wat";
}

}  // namespace heddle::runtime::jit::wasm
