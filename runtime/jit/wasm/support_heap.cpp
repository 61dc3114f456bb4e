// A mark-and-sweep heap. WebAssembly's locals cannot be scanned, so a function that may collect copies each reference
// that it comes by to the stack of roots. Nothing moves, so it never reads them back.

#include "runtime/jit/wasm/support.hpp"

namespace heddle::runtime::jit::wasm {

std::string_view heap_support() {
  return R"wat(
(global $roots_end (mut i32) (i32.const 0))
(global $free (mut i32) (i32.const 0))
(global $unscanned (mut i32) (i32.const 1))
(global $exception (mut i32) (i32.const 0))
(global $export_calls (mut i64) (i64.const 1))
;; A trap may have cut the last call short.
(func $enter_export
  (global.set $roots_end (global.get $roots_start))
  (global.set $exception (i32.const 0))
  (global.set $export_calls (i64.add (global.get $export_calls) (i64.const 1))))
(func $push_roots (param $size i32) (result i32) (local $start i32)
  (local.set $start (global.get $roots_end))
  (global.set $roots_end (i32.add (local.get $start) (local.get $size)))
  (if (i32.gt_u (global.get $roots_end) (global.get $heap_start)) (then (unreachable)))
  (memory.fill (local.get $start) (i32.const 0) (local.get $size))
  (local.get $start))
(func $class_of (param $object i32) (result i32)
  (i32.load16_u offset=4 (local.get $object)))
(func $is_array (param $class i32) (result i32)
  (i32.lt_u (local.get $class) (i32.const 4096)))
(func $holds_references (param $class i32) (result i32)
  (i32.and (call $is_array (local.get $class)) (i32.ge_u (local.get $class) (i32.const 32))))
(func $element_shift (param $class i32) (result i32)
  (select (i32.const 2) (i32.and (local.get $class) (i32.const 3)) (i32.ge_u (local.get $class) (i32.const 32))))
(func $element (param $array i32) (param $index i32) (result i32)
  (i32.add (i32.add (local.get $array) (i32.const 16))
    (i32.shl (local.get $index) (call $element_shift (call $class_of (local.get $array))))))
(func $heap_end (result i32)
  (i32.shl (memory.size) (i32.const 16)))
(func $next_object (param $object i32) (result i32)
  ;; Only memory that the host has added or overwritten has no size.
  (if (i32.eqz (i32.load (local.get $object))) (then (unreachable)))
  (i32.add (local.get $object) (i32.load (local.get $object))))
;; A marked object has a link, which at first chains it to the others that are not scanned yet.
(func $mark (param $object i32)
  (if (i32.lt_u (local.get $object) (global.get $heap_start)) (then (return)))
  (if (i32.load offset=8 (local.get $object)) (then (return)))
  (i32.store offset=8 (local.get $object) (global.get $unscanned))
  (global.set $unscanned (local.get $object)))
(func $mark_range (param $at i32) (param $end i32)
  (loop $next
    (if (i32.lt_u (local.get $at) (local.get $end)) (then
      (call $mark (i32.load (local.get $at)))
      (local.set $at (i32.add (local.get $at) (i32.const 4)))
      (br $next)))))
(func $mark_statics)
(func $mark_all (local $object i32)
  (call $mark_statics)
  (call $mark_range (global.get $roots_start) (global.get $roots_end))
  (local.set $object (global.get $heap_start))
  (loop $next
    (if (i32.lt_u (local.get $object) (call $heap_end)) (then
      (if (i32.load8_u offset=6 (local.get $object)) (then (call $mark (local.get $object))))
      (local.set $object (call $next_object (local.get $object)))
      (br $next))))
  (loop $next
    (if (i32.ne (local.tee $object (global.get $unscanned)) (i32.const 1)) (then
      (global.set $unscanned (i32.load offset=8 (local.get $object)))
      (if (call $holds_references (call $class_of (local.get $object))) (then
        (call $mark_range (call $element (local.get $object) (i32.const 0))
          (call $element (local.get $object) (i32.load offset=12 (local.get $object))))))
      (br $next)))))
(func $add_free (param $start i32) (param $size i32)
  (if (i32.eqz (local.get $size)) (then (return)))
  (i32.store (local.get $start) (local.get $size))
  (i32.store offset=4 (local.get $start) (i32.const 0))
  (i32.store offset=8 (local.get $start) (global.get $free))
  (global.set $free (local.get $start)))
;; Returns the bytes that live.
(func $sweep (result i32) (local $object i32) (local $gap i32) (local $live i32)
  (global.set $free (i32.const 0))
  (local.set $gap (local.tee $object (global.get $heap_start)))
  (loop $next
    (if (i32.lt_u (local.get $object) (call $heap_end)) (then
      (if (select (i32.load offset=8 (local.get $object)) (i32.const 0) (call $class_of (local.get $object))) (then
        (i32.store offset=8 (local.get $object) (i32.const 0))
        (local.set $live (i32.add (local.get $live) (i32.load (local.get $object))))
        (call $add_free (local.get $gap) (i32.sub (local.get $object) (local.get $gap)))
        (local.set $gap (call $next_object (local.get $object)))))
      (local.set $object (call $next_object (local.get $object)))
      (br $next))))
  (call $add_free (local.get $gap) (i32.sub (local.get $object) (local.get $gap)))
  (local.get $live))
;; Does nothing if the host has no more to give.
(func $grow (param $size i32) (local $start i32)
  (local.set $start (call $heap_end))
  (drop (memory.grow (i32.add (i32.shr_u (local.get $size) (i32.const 16)) (i32.const 16))))
  (call $add_free (local.get $start) (i32.sub (call $heap_end) (local.get $start))))
;; Leaves at least as much free as lives, so that a collection is paid for by what is allocated after it.
(func $collect (local $live i32) (local $room i32)
  (call $mark_all)
  (local.set $live (call $sweep))
  (local.set $room (i32.sub (i32.sub (call $heap_end) (global.get $heap_start)) (local.get $live)))
  (if (i32.lt_u (local.get $room) (local.get $live)) (then (call $grow (i32.sub (local.get $live) (local.get $room))))))
;; Takes the end of the first gap that is large enough, or returns 0. Smaller ones wait for the next sweep.
(func $take_free (param $size i32) (result i32) (local $gap i32) (local $rest i32)
  (loop $next
    (if (i32.eqz (local.tee $gap (global.get $free))) (then (return (i32.const 0))))
    (if (i32.le_u (i32.load (local.get $gap)) (local.get $size)) (then
      (global.set $free (i32.load offset=8 (local.get $gap)))))
    (br_if $next (i32.lt_u (i32.load (local.get $gap)) (local.get $size))))
  (i32.store (local.get $gap) (local.tee $rest (i32.sub (i32.load (local.get $gap)) (local.get $size))))
  (i32.add (local.get $gap) (local.get $rest)))
(func $allocate (param $class i32) (param $length i32) (result i32)
  (local $bytes i64) (local $size i32) (local $object i32)
  (local.set $bytes (i64.add (i64.const 31)
    (i64.shl (i64.extend_i32_u (local.get $length)) (i64.extend_i32_u (call $element_shift (local.get $class))))))
  (if (i32.or (i32.lt_s (local.get $length) (i32.const 0)) (i64.gt_u (local.get $bytes) (i64.const 4294967295)))
    (then (unreachable)))
  (local.set $size (i32.and (i32.wrap_i64 (local.get $bytes)) (i32.const -16)))
  (block $found
    (br_if $found (local.tee $object (call $take_free (local.get $size))))
    (call $collect)
    (br_if $found (local.tee $object (call $take_free (local.get $size))))
    (call $grow (local.get $size))
    (br_if $found (local.tee $object (call $take_free (local.get $size))))
    (unreachable))
  (memory.fill (local.get $object) (i32.const 0) (local.get $size))
  (i32.store (local.get $object) (local.get $size))
  (i32.store16 offset=4 (local.get $object) (local.get $class))
  (i32.store offset=12 (local.get $object) (local.get $length))
  (local.get $object))
;; Gives every array that is `depth` levels inside this one its rows.
(func $allocate_rows (param $array i32) (param $depth i32) (param $length i32) (local $index i32) (local $row i32)
  (loop $next
    (if (i32.lt_u (local.get $index) (i32.load offset=12 (local.get $array))) (then
      (local.set $row (call $element (local.get $array) (local.get $index)))
      (if (local.get $depth)
        (then
          (call $allocate_rows (i32.load (local.get $row)) (i32.sub (local.get $depth) (i32.const 1)) (local.get $length)))
        (else
          (i32.store (local.get $row)
            (call $allocate (i32.sub (call $class_of (local.get $array)) (i32.const 16)) (local.get $length)))))
      (local.set $index (i32.add (local.get $index) (i32.const 1)))
      (br $next)))))
(func $hold (param $object i32) (result i32)
  (if (local.get $object) (then (i32.store8 offset=6 (local.get $object) (i32.const 1))))
  (local.get $object))
(func $release (param $object i32)
  (i32.store8 offset=6 (local.get $object) (i32.const 0)))
;; Traps unless the host has passed null or an array of this class.
(func $expect (param $object i32) (param $class i32) (result i32)
  (if (local.get $object) (then (if (i32.ne (call $class_of (local.get $object)) (local.get $class)) (then (unreachable)))))
  (local.get $object))
(func $clone (param $array i32) (result i32) (local $copy i32) (local $length i32)
  (local.set $length (i32.load offset=12 (local.get $array)))
  (local.set $copy (call $allocate (call $class_of (local.get $array)) (local.get $length)))
  (drop (call $copy (local.get $array) (i32.const 0) (local.get $copy) (i32.const 0) (local.get $length)))
  (local.get $copy))
(func $is_outside (param $array i32) (param $start i32) (param $length i32) (result i32)
  (i32.or (i32.lt_s (i32.or (local.get $start) (local.get $length)) (i32.const 0))
    (i32.gt_u (i32.add (local.get $start) (local.get $length)) (i32.load offset=12 (local.get $array)))))
;; System.arraycopy. Returns what that throws, or null.
(func $copy (param $from i32) (param $start i32) (param $to i32) (param $place i32) (param $length i32) (result i32)
  (local $class i32) (local $other i32)
  (if (i32.or (i32.eqz (local.get $from)) (i32.eqz (local.get $to))) (then (return (global.get $null_pointer))))
  (local.set $class (call $class_of (local.get $from)))
  (local.set $other (call $class_of (local.get $to)))
  (if (i32.eqz (i32.or (i32.and (call $holds_references (local.get $class)) (call $holds_references (local.get $other)))
                       (i32.and (call $is_array (local.get $class)) (i32.eq (local.get $class) (local.get $other)))))
    (then (return (global.get $bad_store))))
  (if (i32.or (call $is_outside (local.get $from) (local.get $start) (local.get $length))
              (call $is_outside (local.get $to) (local.get $place) (local.get $length)))
    (then (return (global.get $bad_index))))
  (local.set $start (call $element (local.get $from) (local.get $start)))
  (local.set $place (call $element (local.get $to) (local.get $place)))
  (local.set $length (i32.shl (local.get $length) (call $element_shift (local.get $class))))
  (if (i32.eq (local.get $class) (local.get $other)) (then
    (memory.copy (local.get $place) (local.get $start) (local.get $length))
    (return (i32.const 0))))
  ;; No row of one class fits an array of another, so only nulls can be copied.
  (loop $next
    (if (local.get $length) (then
      (if (i32.load (local.get $start)) (then (return (global.get $bad_store))))
      (i32.store (local.get $place) (i32.const 0))
      (local.set $start (i32.add (local.get $start) (i32.const 4)))
      (local.set $place (i32.add (local.get $place) (i32.const 4)))
      (local.set $length (i32.sub (local.get $length) (i32.const 4)))
      (br $next))))
  (i32.const 0))
)wat";
}

}  // namespace heddle::runtime::jit::wasm
