// The geometric functions. length and normalize neither overflow nor lose accuracy to underflow:
// where the sum of squares would, they scale the vector by a power of two and sum again.

float fast_length(T p) {
    return sqrt(dot(p, p));
}

float fast_distance(T p, T q) {
    return fast_length(p - q);
}

T fast_normalize(T p) {
    float squares = dot(p, p);
    return p * (squares == 0 ? 1.0f : rsqrt(squares));
}

#if N == 1

T dot(T p, T q) {
    return p * q;
}

T length(T p) {
    return fabs(p);
}

T distance(T p, T q) {
    return fabs(p - q);
}

T normalize(T p) {
    return isnan(p) ? p : sign(p);
}

#elif T_BITS == 16

// Float holds every product of halves exactly.
#define WIDENED(p) CONVERT(CONCAT(float, N), p)

half dot(T p, T q) {
    return dot(WIDENED(p), WIDENED(q));
}

T cross(T p, T q) {
    return CONVERT(T, cross(WIDENED(p), WIDENED(q)));
}

half length(T p) {
    return fast_length(WIDENED(p));
}

half distance(T p, T q) {
    return fast_distance(WIDENED(p), WIDENED(q));
}

T normalize(T p) {
    return CONVERT(T, normalize(WIDENED(p)));
}

#else

// Below TINY a square may have underflowed. Either factor brings every square that matters into
// the normal range. Idle lanes are scaled too: they grow, as shrinking would make slow subnormals.
#if T_BITS == 32
#define TINY 0x1p-100f
#define GROW 0x1p90f
#define SHRINK 0x1p-66f
#else
#define TINY 0x1p-900
#define GROW 0x1p600
#define SHRINK 0x1p-515
#endif

S dot(T p, T q) {
    S sum = mad(p.y, q.y, p.x * q.x);
#if N > 2
    sum = mad(p.z, q.z, sum);
#endif
#if N > 3
    sum = mad(p.w, q.w, sum);
#endif
    return sum;
}

// Not fused, so that the product of a vector with itself is exactly zero.
T cross(T p, T q) {
    T result = 0;
    result.xyz = p.yzx * q.zxy - p.zxy * q.yzx;
    return result;
}

static bool needs_scaling(S squares) {
    return (squares < TINY) | (squares == INFINITY);
}

S length(T p) {
    S squares = dot(p, p);
    S root = sqrt(squares);
    // A root of its own makes this too dear to be turned into selects.
    if (needs_scaling(squares)) {
        bool huge = squares > 1 / TINY;
        p *= huge ? SHRINK : GROW;
        root = sqrt(dot(p, p)) * (huge ? 1 / SHRINK : 1 / GROW);
    }
    return root;
}

S distance(T p, T q) {
    return length(p - q);
}

T normalize(T p) {
    S squares = dot(p, p);
    if (needs_scaling(squares)) {
        p *= squares > 1 / TINY ? SHRINK : GROW;
        // Infinite lanes count as equal, and finite ones as nothing beside them.
        if (any(isinf(p))) p = copysign(isinf(p) ? (T)1 : (T)0, p);
        squares = dot(p, p);
        // The zero vector stays as it is.
        if (squares == 0) squares = 1;
    }
    return p * rsqrt(squares);
}

#endif
