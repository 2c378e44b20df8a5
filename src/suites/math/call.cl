// One call of the function under test, from bits to bits, on a scalar or a vector.
//
// CALLEE takes ARITY arguments, each WIDTH numbers of BYTES bytes.

#if BYTES == 8 && !defined(__CUDACC__)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#if !KG_GPU
#pragma clang diagnostic ignored "-Wpsabi"  // The vectors may be wider than the processor's.
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

#if BYTES == 4
#define BY_TYPE(of_f32, of_f64) of_f32
#else
#define BY_TYPE(of_f32, of_f64) of_f64
#endif
typedef BY_TYPE(u32, u64) Bits;

#if WIDTH == 1
#define WIDE(name) name
#define LOAD_LANES(from) (*(from))
#define STORE_LANES(lanes, to) (*(to) = (lanes))
#else
#define WIDE(name) JOIN(name, WIDTH)
#define LOAD_LANES(from) WIDE(vload)(0, from)
#define STORE_LANES(lanes, to) WIDE(vstore)(lanes, 0, to)
#endif

#ifdef __CUDACC__
typedef Bits Lanes;
#define AS_REALS BY_TYPE(__uint_as_float, __longlong_as_double)
#define AS_LANES BY_TYPE(__float_as_uint, __double_as_longlong)

// The instructions that have no intrinsic.
#define APPROXIMATION(name, instruction)            \
  KG_FUNCTION float name(float x) {                 \
    asm(instruction " %0, %1;" : "=f"(x) : "f"(x)); \
    return x;                                       \
  }
APPROXIMATION(ex2_approx, "ex2.approx.ftz.f32")
APPROXIMATION(sqrt_approx, "sqrt.approx.ftz.f32")
APPROXIMATION(rsqrt_approx, "rsqrt.approx.ftz.f32")
APPROXIMATION(rcp_approx, "rcp.approx.ftz.f32")
APPROXIMATION(tanh_approx, "tanh.approx.f32")
#else
typedef WIDE(BY_TYPE(uint, ulong)) Lanes;
#define AS_REALS WIDE(BY_TYPE(as_float, as_double))
#define AS_LANES WIDE(BY_TYPE(as_uint, as_ulong))
#endif

#define divide(x, y) ((x) / (y))
#define reciprocal(x) (1 / (x))

// With `nothing` for a callee, a loop shows its own cost.
#if ARITY == 1
#define nothing(x) (x)
KG_FUNCTION Lanes call(const Lanes* x) { return AS_LANES(CALLEE(AS_REALS(x[0]))); }
#else
#define nothing(x, y) AS_REALS(AS_LANES(x) + AS_LANES(y))
KG_FUNCTION Lanes call(const Lanes* x) { return AS_LANES(CALLEE(AS_REALS(x[0]), AS_REALS(x[1]))); }
#endif
