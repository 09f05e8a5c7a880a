;; What C cannot say. The names in braces come from ../wasm/layout.py.

(func $__wasm_copy (param i64 i64 i64) (result i64)
  (memory.copy (i32.wrap_i64 (local.get 0)) (i32.wrap_i64 (local.get 1)) (i32.wrap_i64 (local.get 2)))
  (i64.const 0))

(func $__wasm_fill (param i64 i64 i64) (result i64)
  (memory.fill (i32.wrap_i64 (local.get 0)) (i32.wrap_i64 (local.get 1)) (i32.wrap_i64 (local.get 2)))
  (i64.const 0))

(func $__wasm_sqrt (param i64) (result i64) local.get 0 f64.reinterpret_i64 f64.sqrt i64.reinterpret_f64)
(func $__wasm_floor (param i64) (result i64) local.get 0 f64.reinterpret_i64 f64.floor i64.reinterpret_f64)
(func $__wasm_rint (param i64) (result i64) local.get 0 f64.reinterpret_i64 f64.nearest i64.reinterpret_f64)

(func $product_overflows_u (param $a i64) (param $b i64) (result i32)
  (if (result i32) (i64.eqz (i64.shr_u (i64.or (local.get $a) (local.get $b)) (i64.const 32)))
    (then (i32.const 0))
    (else (if (result i32) (i64.eqz (local.get $a))
      (then (i32.const 0))
      (else (i64.gt_u (local.get $b) (i64.div_u (i64.const -1) (local.get $a))))))))

(func $product_overflows_s (param $a i64) (param $b i64) (result i32)
  (if (i64.eqz (local.get $a)) (then (return (i32.const 0))))
  (if (i64.eq (local.get $a) (i64.const -1))
    (then (return (i64.eq (local.get $b) (i64.const 0x8000000000000000)))))
  (i64.ne (local.get $b) (i64.div_s (i64.mul (local.get $a) (local.get $b)) (local.get $a))))

(func $bad_access (param $site i32) (param $pointer i64) (result i32)
  (drop (call $__rave_bad_access (i64.extend_i32_u (local.get $site)) (local.get $pointer)))
  (local.get $site))

(func $fault (param $site i32) (result i32)
  (i64.store (i32.const {AT_STATE}) (i64.const {FAULTED}))
  (if (i32.lt_u (local.get $site) (i32.const {FIRST_SITE}))
    (then (i64.store (i32.const {AT_FAULT}) (i64.extend_i32_u (local.get $site)))))
  (if (i32.eq (local.get $site) (i32.const {FAULT_NO_FUEL}))
    (then (i64.store (i32.const {AT_STATE}) (i64.const {TIMED_OUT}))))
  (if (i32.eq (local.get $site) (i32.const {FAULT_UNSUPPORTED}))
    (then (i64.store (i32.const {AT_STATE}) (i64.const {GIVEN_UP}))))
  (local.get $site))

;; A function is left because the run has stopped. The user's two innermost sites are kept.
(func $unwound (param $site i32)
  (br_if 0 (i32.lt_u (local.get $site) (i32.const {FIRST_SITE})))
  (br_if 0 (i32.lt_u (i32.load (i32.const {AT_STATE})) (i32.const {FAULTED})))
  (br_if 0 (i32.load (i32.const {AT_CALLER})))
  (i32.store (select (i32.const {AT_CALLER}) (i32.const {AT_SITE}) (i32.load (i32.const {AT_SITE})))
    (local.get $site)))

;; The stack is deeper than before, or the fuel is used up. Tells whether that stops the run.
;; A stack without room for more objects counts as full. The replay shows whether it really is.
(func $deepen (param $site i32) (result i32)
  (if (i64.lt_s (i64.load (i32.const {AT_FUEL})) (i64.const 0))
    (then (return (call $fault (i32.const {FAULT_NO_FUEL})))))
  (if (i32.or
      (i32.gt_u (i32.load (i32.const {AT_TOP})) (i32.add (i32.const {STACK}) (i32.const {STACK_BYTES})))
      (i32.gt_u (i32.load offset=4 (i32.const {AT_TOP})) (i32.sub (i32.const {MAX_OBJECTS}) (i32.const 4096))))
    (then (call $unwound (call $fault (local.get $site))) (return (i32.const 1))))
  (i64.store (i32.const {AT_DEEPEST}) (i64.load (i32.const {AT_TOP})))
  (i32.const 0))

;; Turns each count into one bit for its range, as AFL does: 1, 2, 3, 4-7, 8-15, 16-31, 32-127, more.
(func $__wasm_has_new_coverage (param $seen i64) (result i64) (local $at i32) (local $counts v128) (local $new v128)
  (loop $next
    (local.set $counts (v128.load offset={COVERAGE} (local.get $at)))
    (if (v128.any_true (local.get $counts)) (then
      (local.set $counts (i8x16.max_u
        (i8x16.swizzle (v128.const i8x16 0 1 2 4 8 8 8 8 16 16 16 16 16 16 16 16)
          (v128.and (local.get $counts) (i8x16.splat (i32.const 15))))
        (i8x16.swizzle (v128.const i8x16 0 32 64 64 64 64 64 64 128 128 128 128 128 128 128 128)
          (i8x16.shr_u (local.get $counts) (i32.const 4)))))
      (v128.store offset={COVERAGE} (local.get $at) (local.get $counts))
      (local.set $new (v128.or (local.get $new)
        (v128.andnot (local.get $counts)
          (v128.load (i32.add (i32.wrap_i64 (local.get $seen)) (local.get $at))))))))
    (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 16)))
      (i32.load (i32.const {AT_COUNTERS})))))
  (i64.extend_i32_u (v128.any_true (local.get $new))))
