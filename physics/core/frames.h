// Local frames (Ren and Ponder 2003), and the forces that a torque on a frame puts on its atoms.
//
// With u, v and w the unit vectors to the Z, X and Y atoms, e_z lies along a sum Z of them, and e_x along the part of
// a second sum h that is normal to e_z.

// See MultipoleSite::axisType.
enum { ZThenX, Bisector, ZBisect, ThreeFold, ZOnly, NoAxisType, BisectorOnly, ThreeFoldOnly };

typedef struct {
    real3 offset[3];           // to the Z, X and Y atoms, nm
    real3 toAtom[3];           // u, v, w
    real inverseLength[3];     // 1/nm; 0 for an atom that the axes do not depend on
    real inZ[3], inH[3];       // the weights of u, v, w in Z and in h
    Matrix axes;               // the rows are e_x, e_y, e_z
    real inverseZ, inverseH;   // 1/|Z|, and 1/|h - (h.e_z) e_z|
    real hAlongZ;              // h.e_z
    bool mirrored, degenerate; // mirrored: the other enantiomer, whose moments have y negated
} Frame;

// 1/|v|, which marks the frame degenerate if v is too short.
FUNCTION real checkedInverseLength(Frame* frame, real3 v) {
    real length2 = dot(v, v);
    bool usable = length2 >= MIN_FRAME_VECTOR * MIN_FRAME_VECTOR;
    frame->degenerate |= !usable;
    return usable ? RSQRT(length2) : 0;
}

// offsets are the vectors to the Z, X and Y atoms, and 0 where there is none. type must not be NoAxisType.
FUNCTION Frame frameFromOffsets(int type, const real3* offsets) {
    Frame frame;
    frame.degenerate = false;
    frame.inZ[0] = 1;
    frame.inZ[2] = type == ThreeFold || type == ThreeFoldOnly ? 1 : 0;
    frame.inZ[1] = type == Bisector || type == BisectorOnly ? 1 : frame.inZ[2];
    frame.inH[0] = 0;
    frame.inH[1] = type >= ZOnly ? 0 : 1;
    frame.inH[2] = type == ZBisect ? 1 : 0;

    real3 z = zero3(), h = zero3();
    UNROLL
    for (int a = 0; a < 3; a++) {
        frame.offset[a] = offsets[a];
        frame.inverseLength[a] = frame.inZ[a] + frame.inH[a] > 0 ? checkedInverseLength(&frame, frame.offset[a]) : 0;
        frame.toAtom[a] = frame.offset[a] * frame.inverseLength[a];
        z += frame.toAtom[a] * frame.inZ[a];
        h += frame.toAtom[a] * frame.inH[a];
    }
    frame.mirrored = type == ZThenX && dot(frame.offset[2], cross(frame.offset[0], frame.offset[1])) > 0;

    frame.inverseZ = checkedInverseLength(&frame, z);
    frame.axes.z = z * frame.inverseZ;
    if (type >= ZOnly)
        h = fabs(frame.axes.z.x) < Z_ONLY_AXIS_SWITCH ? make_real3(1, 0, 0) : make_real3(0, 1, 0);
    frame.hAlongZ = dot(h, frame.axes.z);
    real3 normal = h - frame.axes.z * frame.hAlongZ;
    frame.inverseH = checkedInverseLength(&frame, normal);
    frame.axes.x = normal * frame.inverseH;
    frame.axes.y = cross(frame.axes.z, frame.axes.x);
    return frame;
}

FUNCTION Multipole inLabFrame(Multipole own, Frame frame) {
    if (frame.mirrored)
        frame.axes.y = -frame.axes.y;
    Matrix toLab = transposed(frame.axes);
    Multipole m = {own.charge, transformVector(toLab, own.dipole), transformTensor(toLab, own.quadrupole)};
    return m;
}

// The force on frame atom a. When the frame turns by dtheta = e_z x de_z + e_z (e_y.de_x), the torque does the work
// torque.dtheta; the force is its derivative by the atom's position, through e_z and h.
FUNCTION real3 forceOnFrameAtom(Frame frame, real3 torque, int a) {
    real3 byH = frame.axes.y * (dot(torque, frame.axes.z) * frame.inverseH);
    real3 byZ = (cross(torque, frame.axes.z) - byH * frame.hAlongZ) * frame.inverseZ;
    real3 byUnit = byZ * frame.inZ[a] + byH * frame.inH[a];
    return (byUnit - frame.toAtom[a] * dot(frame.toAtom[a], byUnit)) * frame.inverseLength[a];
}
