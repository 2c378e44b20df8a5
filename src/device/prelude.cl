// The dialect that every kernel is written in: the C that CUDA and OpenCL share, and these names.
// Each primitive has a portable form, so that any device runs the same algorithm.
//
// The host defines KG_SM (90 for sm_90 under either API, 0 if the device is not NVIDIA's),
// KG_GPU, KG_STARTS_EARLY, KG_BLOCK, KG_RESIDENT_BLOCKS and KG_POOL_BYTES. KG_ENTRY is the kernel
// that is wanted, and KG_ENTRY_ and its name is defined. Devices are little-endian.

typedef unsigned char u8;
typedef unsigned int u32;

#ifdef __CUDACC__
typedef unsigned long long u64;
#define KG_KERNEL extern "C" __global__ void __launch_bounds__(KG_BLOCK, KG_RESIDENT_BLOCKS)
#define KG_FUNCTION static __device__ __forceinline__
#define KG_CALLED_FUNCTION static __device__ __noinline__
#define KG_GLOBAL
#define KG_LOCAL
#define KG_LOCAL_POOL(name) extern __shared__ __align__(16) u32 name[]
#define KG_LOCAL_ADDRESS __cvta_generic_to_shared
#define KG_LOCAL_POINTER __cvta_shared_to_generic
#define KG_BARRIER() __syncthreads()
#define KG_GLOBAL_BARRIER() __syncthreads()
#define KG_THREAD threadIdx.x
#define KG_GROUP blockIdx.x
#define KG_GROUPS gridDim.x
#else
typedef unsigned long u64;
#define KG_KERNEL __kernel __attribute__((reqd_work_group_size(KG_BLOCK, 1, 1))) void
#define KG_FUNCTION static inline __attribute__((always_inline))
#define KG_CALLED_FUNCTION static __attribute__((noinline))
#define KG_GLOBAL __global
#define KG_LOCAL __local
#define KG_LOCAL_POOL(name) __local u32 name[KG_POOL_BYTES / 4] __attribute__((aligned(16)))
#define KG_LOCAL_ADDRESS (size_t)
#define KG_LOCAL_POINTER
#define KG_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
// This barrier orders device memory too. A block that works in place needs it before one thread
// overwrites what another has read.
#define KG_GLOBAL_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#define KG_THREAD ((u32)get_local_id(0))
#define KG_GROUP ((u32)get_group_id(0))
#define KG_GROUPS ((u32)get_num_groups(0))
#endif

// NVIDIA's OpenCL compiler takes inline PTX too.
#define KG_PTX (KG_SM >= 61)

#define KG_UNROLL _Pragma("unroll")
#define KG_ROLLED _Pragma("unroll 1")
// For long bodies, whose copies cost a processor's OpenCL compiler many seconds and gain it
// nothing. A large function must take no local pointer: PoCL 3.1 may hand it the wrong memory.
#if KG_GPU
#define KG_UNROLL_ON_GPU KG_UNROLL
#define KG_LARGE_FUNCTION KG_FUNCTION
#else
#define KG_UNROLL_ON_GPU KG_ROLLED
#define KG_LARGE_FUNCTION KG_CALLED_FUNCTION
#endif

// A warp here is any 32 consecutive threads, which need not run in step. Warps are numbered across
// blocks first, so that a small job spreads over all compute units.
#define KG_LANE (KG_THREAD % 32)
#if defined(__CUDACC__)
// The shuffle tells the compiler that a warp agrees on it, which frees the uniform registers.
#define KG_WARP (__shfl_sync(~0u, KG_THREAD / 32, 0) * KG_GROUPS + KG_GROUP)
#else
#define KG_WARP (KG_THREAD / 32 * KG_GROUPS + KG_GROUP)
#endif
#define KG_WARPS (KG_BLOCK / 32 * KG_GROUPS)

// Counts `i` up to `end` across the whole grid, neighbouring threads on neighbouring values.
#define KG_ACROSS_GRID(Type, i, end) \
  for (Type i = (Type)KG_GROUP * KG_BLOCK + KG_THREAD; i < (end); i += (Type)KG_GROUPS * KG_BLOCK)

// What one instruction can load or store.
typedef struct __attribute__((aligned(16))) {
  u64 low, high;
} KgPair;

// A copy that passes through no register. It is complete after kg_finish_fetches.
#if defined(__CUDACC__) && KG_SM >= 80
KG_FUNCTION void kg_fetch(KG_LOCAL KgPair* to, KG_GLOBAL const KgPair* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((u32)KG_LOCAL_ADDRESS(to)),
               "l"(from)
               : "memory");
}
KG_FUNCTION void kg_finish_fetches() { asm volatile("cp.async.wait_all;" ::: "memory"); }
#else
KG_FUNCTION void kg_fetch(KG_LOCAL KgPair* to, KG_GLOBAL const KgPair* from) { *to = *from; }
KG_FUNCTION void kg_finish_fetches() {}
#endif

// Asks for memory that will soon be read.
KG_FUNCTION void kg_prefetch(KG_GLOBAL const void* address) {
#if KG_PTX
  asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
#endif
}

// Waits for the launch before this one, if this one has started early. Every thread must call it
// before it touches memory that another launch may use.
KG_FUNCTION void kg_take_turn() {
#if KG_STARTS_EARLY
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

// Adds one, atomically, and gives the count before.
KG_FUNCTION u32 kg_count(KG_GLOBAL u32* counter) {
#ifdef __CUDACC__
  return atomicAdd(counter, 1);
#else
  return atomic_inc(counter);
#endif
}

// Adds `bits` to a word without carries, atomically.
KG_FUNCTION void kg_add_bits(KG_GLOBAL u32* word, u32 bits) {
#ifdef __CUDACC__
  atomicXor(word, bits);
#else
  atomic_xor(word, bits);
#endif
}

// The 32 bits of high:low from bit n on, for n under 32.
KG_FUNCTION u32 kg_funnel(u32 low, u32 high, u32 n) {
#ifdef __CUDACC__
  return n == 0 ? low : __funnelshift_r(low, high, n);
#else
  return (u32)(((u64)high << 32 | low) >> n);
#endif
}

KG_FUNCTION u32 kg_rotl(u32 x, u32 n) {
#ifdef __CUDACC__
  return (x << (n & 31)) | (x >> (-n & 31));
#else
  return rotate(x, n & 31);
#endif
}

KG_FUNCTION u32 kg_rotr(u32 x, u32 n) { return kg_rotl(x, -n); }

// Byte i of the result is the byte of b:a that hexadecimal digit i of `selector` names, 0 to 7.
KG_FUNCTION u32 kg_permute(u32 a, u32 b, u32 selector) {
#if defined(__CUDACC__)
  return __byte_perm(a, b, selector);
#elif KG_PTX
  u32 result;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(a), "r"(b), "r"(selector));
  return result;
#else
  const u64 both = (u64)b << 32 | a;
  u32 result = 0;
  KG_UNROLL for (int i = 0; i < 4; ++i) {
    result |= ((u32)(both >> 8 * (selector >> 4 * i & 7)) & 0xff) << 8 * i;
  }
  return result;
#endif
}

KG_FUNCTION u32 kg_swap_bytes(u32 x) { return kg_permute(x, 0, 0x0123); }

// Bit i becomes bit 31 - i.
KG_FUNCTION u32 kg_reverse(u32 x) {
#if KG_PTX
  asm("brev.b32 %0, %0;" : "+r"(x));
  return x;
#else
  x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
  x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
  return kg_swap_bytes((x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f));
#endif
}

// Rotates left by whole bytes. Unlike a shift, a permute reads its register only once.
KG_FUNCTION u32 kg_rotl_bytes(u32 x, u32 n) {
#if KG_PTX
  return n % 4 == 0 ? x : kg_permute(x, 0, 0x32103210 >> 4 * (-n % 4) & 0xffff);
#else
  return kg_rotl(x, 8 * n);
#endif
}

// Any function of three words, bit by bit: bit 4a + 2b + c of `table` is its value.
#if KG_PTX && defined(__CUDACC__)
template <u32 table>
KG_FUNCTION u32 kg_gate(u32 a, u32 b, u32 c) {
  u32 result;
  asm("lop3.b32 %0, %1, %2, %3, %4;" : "=r"(result) : "r"(a), "r"(b), "r"(c), "n"(table));
  return result;
}
#define KG_GATE(table, a, b, c) kg_gate<table>(a, b, c)
#elif KG_PTX
#define KG_GATE(table, a, b, c)                                                          \
  ({                                                                                     \
    u32 result;                                                                          \
    asm("lop3.b32 %0, %1, %2, %3, " #table ";" : "=r"(result) : "r"(a), "r"(b), "r"(c)); \
    result;                                                                              \
  })
#else
KG_FUNCTION u32 kg_gate_of_two(u32 table, u32 b, u32 c) {
  const u32 low = (-(table & 1) & ~c) | (-(table >> 1 & 1) & c);
  const u32 high = (-(table >> 2 & 1) & ~c) | (-(table >> 3 & 1) & c);
  return (low & ~b) | (high & b);
}
KG_FUNCTION u32 kg_gate(u32 table, u32 a, u32 b, u32 c) {
  return kg_gate_of_two(table, b, c) ^ (a & kg_gate_of_two(table ^ table >> 4, b, c));
}
#define KG_GATE(table, a, b, c) kg_gate(table, a, b, c)
#endif

// The bits of a where `mask` is set, and of b elsewhere.
KG_FUNCTION u32 kg_select(u32 mask, u32 a, u32 b) { return KG_GATE(0xca, mask, a, b); }

// Exchanges the bits of *b under `mask` with those of *a that lie `shift` places higher: one step
// in transposing a matrix of bits.
KG_FUNCTION void kg_exchange_bits(u32* a, u32* b, u32 shift, u32 mask) {
  const u32 low = kg_select(mask, *a, *b << shift);
  *b = kg_select(mask, *a >> shift, *b);
  *a = low;
}

// Transposes the 8 x 8 matrix of bits that each byte position of eight words forms.
KG_FUNCTION void kg_transpose_8x8(u32* x) {
  KG_UNROLL for (int step = 0; step < 3; ++step) {
    const int shift = 1 << step;
    const u32 mask = 0xffffffffu / ((1u << shift) + 1);
    KG_UNROLL for (int i = 0; i < 8; ++i) {
      if ((i & shift) == 0) kg_exchange_bits(x + i, x + i + shift, shift, mask);
    }
  }
}

// Transposes the 4 x 4 matrix of bytes in the words x[0], x[stride], x[2 * stride], x[3 * stride].
KG_FUNCTION void kg_transpose_4x4(u32* x, int stride) {
  const u32 low01 = kg_permute(x[0], x[stride], 0x5140);
  const u32 high01 = kg_permute(x[0], x[stride], 0x7362);
  const u32 low23 = kg_permute(x[2 * stride], x[3 * stride], 0x5140);
  const u32 high23 = kg_permute(x[2 * stride], x[3 * stride], 0x7362);
  x[0] = kg_permute(low01, low23, 0x5410);
  x[stride] = kg_permute(low01, low23, 0x7632);
  x[2 * stride] = kg_permute(high01, high23, 0x5410);
  x[3 * stride] = kg_permute(high01, high23, 0x7632);
}

// NVIDIA's SMs have two integer pipes of equal width: one for logic and shifts, one for multiplies.
// Ciphers and hashes fill the first, so the next three move work to the second. `one` is a
// kernel argument that holds 1, which keeps the compiler from moving the work back.

// Give it no constant: that would not fold, and would move `one` from a uniform register into an
// ordinary one, whose reads are scarce.
KG_FUNCTION u32 kg_add(u32 a, u32 b, u32 one) {
#if KG_PTX
  u32 sum;
  asm("mad.lo.u32 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(one), "r"(b));
  return sum;
#else
  return a + b;
#endif
}

// x ^ mask, for a mask of all zeros or all ones: ~x is x - (2x + 1).
KG_FUNCTION u32 kg_flip(u32 x, u32 mask, u32 one) {
#if KG_PTX
  u32 odd;
  asm("mad.lo.u32 %0, %1, %2, 1;" : "=r"(odd) : "r"(x), "r"(2 * one));
  return odd * mask + x;
#else
  return x ^ mask;
#endif
}

// The address `scale` bytes past `base` for each unit of byte `index` of x; the scale is under 256.
KG_FUNCTION KG_LOCAL const u32* kg_index_by_byte(KG_LOCAL const u32* base, u32 scale, u32 x,
                                                 u32 index) {
#if KG_PTX
  u32 address;
  asm("dp4a.u32.u32 %0, %1, %2, %3;"
      : "=r"(address)
      : "r"(x), "r"(scale << 8 * index), "r"((u32)KG_LOCAL_ADDRESS(base)));
  return (KG_LOCAL const u32*)KG_LOCAL_POINTER((size_t)address);
#else
  return base + scale / 4 * (x >> 8 * index & 0xff);
#endif
}
