// As little as a kernel can do and still show that it ran.

KG_KERNEL sign_in(KG_GLOBAL u8* out, u64 out_at, u32 index, u32 key) {
  ((KG_GLOBAL u32*)(out + out_at))[index] = index ^ key;
}
