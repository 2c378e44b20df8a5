// Kernels that misbehave. They run on a processor's OpenCL only, never on a GPU.

KG_KERNEL crashes(KG_GLOBAL u32* out) { ((volatile KG_GLOBAL u32*)out)[(u64)1 << 44] = 1; }

KG_KERNEL hangs(KG_GLOBAL u32* out) {
  volatile KG_GLOBAL u32* flag = out;
  for (*flag = 1; *flag != 0;) continue;
}

// For Oclgrind: every thread writes its own number to one word.
KG_KERNEL races(KG_GLOBAL u32* out) { *out = KG_THREAD; }
