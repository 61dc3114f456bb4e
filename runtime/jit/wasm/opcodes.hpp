#pragma once

#include <string_view>

namespace heddle::runtime::jit::wasm {

/// WebAssembly's instructions, in the order of their codes. A number gives the next one's code, and its prefix if any.
inline constexpr std::string_view kOpcodes = R"(
  0 unreachable nop block loop if else
  11 end br br_if br_table return call
  26 drop select
  32 local.get local.set local.tee global.get global.set
  40 i32.load i64.load f32.load f64.load i32.load8_s i32.load8_u i32.load16_s i32.load16_u
  54 i32.store i64.store f32.store f64.store i32.store8 i32.store16
  63 memory.size memory.grow i32.const i64.const f32.const f64.const
  i32.eqz i32.eq i32.ne i32.lt_s i32.lt_u i32.gt_s i32.gt_u i32.le_s i32.le_u i32.ge_s i32.ge_u
  i64.eqz i64.eq i64.ne i64.lt_s i64.lt_u i64.gt_s i64.gt_u i64.le_s i64.le_u i64.ge_s i64.ge_u
  f32.eq f32.ne f32.lt f32.gt f32.le f32.ge f64.eq f64.ne f64.lt f64.gt f64.le f64.ge
  i32.clz i32.ctz i32.popcnt i32.add i32.sub i32.mul i32.div_s i32.div_u i32.rem_s i32.rem_u
  i32.and i32.or i32.xor i32.shl i32.shr_s i32.shr_u i32.rotl i32.rotr
  i64.clz i64.ctz i64.popcnt i64.add i64.sub i64.mul i64.div_s i64.div_u i64.rem_s i64.rem_u
  i64.and i64.or i64.xor i64.shl i64.shr_s i64.shr_u i64.rotl i64.rotr
  f32.abs f32.neg f32.ceil f32.floor f32.trunc f32.nearest f32.sqrt
  f32.add f32.sub f32.mul f32.div f32.min f32.max f32.copysign
  f64.abs f64.neg f64.ceil f64.floor f64.trunc f64.nearest f64.sqrt
  f64.add f64.sub f64.mul f64.div f64.min f64.max f64.copysign
  167 i32.wrap_i64
  172 i64.extend_i32_s i64.extend_i32_u
  178 f32.convert_i32_s f32.convert_i32_u f32.convert_i64_s f32.convert_i64_u f32.demote_f64
  f64.convert_i32_s f64.convert_i32_u f64.convert_i64_s f64.convert_i64_u f64.promote_f32
  i32.reinterpret_f32 i64.reinterpret_f64 f32.reinterpret_i32 f64.reinterpret_i64 i32.extend8_s i32.extend16_s
  64512 i32.trunc_sat_f32_s i32.trunc_sat_f32_u i32.trunc_sat_f64_s i32.trunc_sat_f64_u
  i64.trunc_sat_f32_s i64.trunc_sat_f32_u i64.trunc_sat_f64_s i64.trunc_sat_f64_u
  64522 memory.copy memory.fill
  64768 v128.load  64779 v128.store
  64785 i32x4.splat i64x2.splat f32x4.splat f64x2.splat  64795 i32x4.extract_lane  64797 i64x2.extract_lane
  64846 v128.and v128.andnot v128.or v128.xor
  64929 i32x4.neg  64939 i32x4.shl i32x4.shr_s i32x4.shr_u i32x4.add  64945 i32x4.sub  64949 i32x4.mul
  64961 i64x2.neg  64971 i64x2.shl i64x2.shr_s i64x2.shr_u i64x2.add  64977 i64x2.sub  64981 i64x2.mul
  64992 f32x4.abs f32x4.neg  64995 f32x4.sqrt f32x4.add f32x4.sub f32x4.mul f32x4.div
  65004 f64x2.abs f64x2.neg  65007 f64x2.sqrt f64x2.add f64x2.sub f64x2.mul f64x2.div
)";

}  // namespace heddle::runtime::jit::wasm
