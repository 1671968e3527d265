#pragma once
namespace sparsecl::detail::kernels {
inline constexpr kernel_file amg_rigid_body{
.text = R"CL(
#line 6 "kernels/amg/rigid_body.cl"
// `shape` has a node's coordinates and its unknowns.
//
// A work-item per unknown. `modes` starts as zeros. Rotations are about the first node, at
// `origin`, so that a body far from the origin loses no digits. `steps` lead to the next node and
// the next axis.
KERNEL void fill_modes(ulong n, ulong2 shape, global const value_t* coordinates, ulong offset,
                       ulong2 steps, CONST_VECTOR(origin), global value_t* modes) {
    const uint dimensions = shape.s0, unknowns = shape.s1;
    const uint count = dimensions == 2 ? 3 : 6;
    FOR_EACH (row, n) {
        const uint axis = row % unknowns;
        if (axis >= dimensions) {
            // The rotation about an axis turns the next axis towards the one after it.
            modes[row * count + dimensions + (axis - dimensions + 1) % (count - dimensions)] =
                from_real(1);
            continue;
        }
        modes[row * count + axis] = from_real(1);
        // Rotation k turns axis k towards the next.
        for (uint k = 0; k < count - dimensions; ++k) {
            const uint next = (k + 1) % dimensions;
            if (axis != k && axis != next) continue;
            const uint other = k + next - axis;
            const value_t distance =
                coordinates[offset + row / unknowns * steps.s0 + other * steps.s1] -
                AT(origin, other);
            modes[row * count + dimensions + k] = axis == k ? -distance : distance;
        }
    }
}
)CL"};
}
