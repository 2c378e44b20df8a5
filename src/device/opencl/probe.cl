// Follows a user's source, and has the compiler tell what a type of the user's own stands for. The
// answer is the group size that an empty kernel requires, so nothing has to run: its second side is
// 2 for half, 3 for float and so on, or else 1. The first sides of two kernels give the type's size
// in base 64, because a compiler may refuse a larger group.

#define KG_IS __builtin_types_compatible_p
#define KG_IS_INTEGER(T, S) (KG_IS(T, S) || KG_IS(T, unsigned S))
#define KG_IS_VECTOR(T, S) \
  (KG_IS(T, S##2) || KG_IS(T, S##3) || KG_IS(T, S##4) || KG_IS(T, S##8) || KG_IS(T, S##16))
#ifdef cl_khr_fp64
#define KG_IF_F64(test) (test)
#else
#define KG_IF_F64(test) 0
#endif

#define KG_SCALAR_CODE(T)                                                                 \
  (1 + KG_IS(T, half) + 2 * KG_IS(T, float) + 3 * KG_IF_F64(KG_IS(T, double)) +           \
   4 * KG_IS_INTEGER(T, char) + 5 * KG_IS_INTEGER(T, short) + 6 * KG_IS_INTEGER(T, int) + \
   7 * KG_IS_INTEGER(T, long))
#define KG_LANE_CODE(T) \
  (KG_SCALAR_CODE(T) + 2 * KG_IS_VECTOR(T, float) + 3 * KG_IF_F64(KG_IS_VECTOR(T, double)))

// NVIDIA's compiler cannot describe the arguments of a kernel that has none, and fails.
#define KG_PROBE(name, size, code) \
  __kernel __attribute__((reqd_work_group_size(size, code, 1))) void name(int kg_unused) {}
#define KG_PROBE_VALUE(name, T) \
  KG_PROBE(name, sizeof(T) % 64 + 1, KG_SCALAR_CODE(T)) KG_PROBE(name##_high, sizeof(T) / 64 + 1, 1)
#define KG_PROBE_POINTER(name, T) KG_PROBE(name, 1, KG_LANE_CODE(__typeof__(*(T)0)))
