// Halves a picture. One read at the corner that four pixels share gives their mean.
__global__ void halve(cudaTextureObject_t picture, cudaSurfaceObject_t smaller) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x,
                 y = blockIdx.y * blockDim.y + threadIdx.y;
  surf2Dwrite(tex2D<float4>(picture, 2 * x + 1, 2 * y + 1), smaller, x * sizeof(float4), y);
}
