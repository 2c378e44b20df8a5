// Comes before a user's source that has `texture<float, 2> name;`, which CUDA 12 removed. Such a
// variable becomes a constant that holds a texture object.
template <class T, int dimensions = 1, cudaTextureReadMode mode = cudaReadModeElementType>
struct KgTexture {
  cudaTextureObject_t object;
};

/// What a read gives: the pixel's own type, or floats where integers are scaled.
template <class T, cudaTextureReadMode mode>
struct KgTexel {
  typedef T Type;
};
#define KG_SCALED_TEXEL(T, Scaled)                 \
  template <>                                      \
  struct KgTexel<T, cudaReadModeNormalizedFloat> { \
    typedef Scaled Type;                           \
  };
#define KG_SCALED_TEXELS(T, vector) \
  KG_SCALED_TEXEL(T, float) KG_SCALED_TEXEL(vector##2, float2) KG_SCALED_TEXEL(vector##4, float4)
KG_SCALED_TEXELS(signed char, char)
KG_SCALED_TEXELS(unsigned char, uchar)
KG_SCALED_TEXELS(short, short)
KG_SCALED_TEXELS(unsigned short, ushort)

#define KG_TEXTURE_READ(read, dimensions)                                                       \
  template <class T, cudaTextureReadMode mode, class... At>                                     \
  __device__ typename KgTexel<T, mode>::Type read(KgTexture<T, dimensions, mode> t, At... at) { \
    return read<typename KgTexel<T, mode>::Type>(t.object, at...);                              \
  }
KG_TEXTURE_READ(tex1Dfetch, 1)
KG_TEXTURE_READ(tex1D, 1)
KG_TEXTURE_READ(tex2D, 2)
KG_TEXTURE_READ(tex3D, 3)

#define texture __constant__ KgTexture
