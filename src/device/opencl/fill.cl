// Sets the bytes from `first` up to `end`. On NVIDIA's driver 580, clEnqueueFillBuffer hangs or
// faults once it reaches 2 GiB into a buffer.

KG_KERNEL fill(KG_GLOBAL u8* bytes, u64 first, u64 end, u8 value) {
  const u64 start = first / 16 + (u64)KG_GROUP * KG_BLOCK + KG_THREAD;
  for (u64 at = 16 * start; at < end; at += 16 * (u64)KG_GROUPS * KG_BLOCK) {
    if (at >= first && at + 16 <= end) {
      *(KG_GLOBAL uint4*)(bytes + at) = (uint4)(0x01010101u * value);
    } else {
      for (u64 i = max(at, first); i < min(at + 16, end); ++i) bytes[i] = value;
    }
  }
}
