// Keeps a stream busy until the host sets flags[0], so that what follows runs back to back.
// After the timeout it gives way and sets flags[1]: the host may be waiting for the stream.

KG_FUNCTION u64 now_ns() {
  u64 time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

KG_KERNEL gate(volatile u32* flags, u64 timeout_ns) {
  const u64 start = now_ns();
  while (flags[0] == 0) {
    if (now_ns() - start > timeout_ns) {
      flags[1] = 1;
      return;
    }
  }
}
