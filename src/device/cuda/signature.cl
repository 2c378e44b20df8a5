// Follows a user's source. The mangled name of an instance spells out a kernel's parameter types,
// with every typedef resolved, even for a kernel that is extern "C".
template <class KgKernelType>
__global__ void kg_signature() {}
