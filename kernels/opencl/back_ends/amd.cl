#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amd_back_end{
.text = R"CL(
#line 6 "kernels/opencl/back_ends/amd.cl"
// The back end of AMD's compilers, through LLVM's built-ins: a sub-group is a wavefront of 32
// or 64.

#ifdef __AMDGCN_WAVEFRONT_SIZE
#if __AMDGCN_WAVEFRONT_SIZE != LANES
#error "the compiler's wavefront is not the device's"
#endif
#endif

#define OWN_LANE ((uint)get_local_id(0) % LANES)
// Read from one lane, so that all which follows from it stays in scalar registers.
#define OWN_SUB_GROUP ((uint)__builtin_amdgcn_readfirstlane((uint)get_local_id(0) / LANES))

// A wavefront runs in lock step, so this only keeps the compiler from moving accesses.
INLINE void lane_barrier(sub_group_t sg) {
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
INLINE void lane_global_barrier(sub_group_t sg) {
    lane_barrier(sg);
}
INLINE uint lane_shuffle(sub_group_t sg, uint word, uint from) {
    return __builtin_amdgcn_ds_bpermute(from * sizeof(uint), word);
}
INLINE lane_mask lane_ballot(sub_group_t sg, bool vote) {
#if LANES == 64 && __has_builtin(__builtin_amdgcn_ballot_w64)
    return __builtin_amdgcn_ballot_w64(vote);
#elif LANES == 32 && __has_builtin(__builtin_amdgcn_ballot_w32)
    return __builtin_amdgcn_ballot_w32(vote);
#else
    enum { NOT_EQUAL = 33 }; // LLVM's number for that comparison
    return __builtin_amdgcn_uicmp(vote, 0, NOT_EQUAL);
#endif
}
)CL"};
}
