// Halves a picture. One read at the corner that four pixels share gives their mean.
kernel void halve(read_only image2d_t picture, sampler_t sampler, write_only image2d_t smaller) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(smaller, at, read_imagef(picture, sampler, convert_float2(2 * at + 1)));
}
