// The common functions. T is a float type, or for clamp any number.

T clamp(T x, T low, T high) {
    return min(max(x, low), high);
}

T degrees(T radians) {
    return radians * (S)57.295779513082320877;
}

T radians(T degrees) {
    return degrees * (S)0.017453292519943295769;
}

T mix(T x, T y, T a) {
    return mad(y - x, a, x);
}

T step(T edge, T x) {
    return x < edge ? (T)0 : (T)1;
}

T smoothstep(T edge0, T edge1, T x) {
    T t = clamp((x - edge0) / (edge1 - edge0), (T)0, (T)1);
    return t * t * mad((T)-2, t, (T)3);
}

// A zero keeps its sign, and NaN gives +0.
T sign(T x) {
    T unit = copysign(x == (T)0 ? (T)0 : (T)1, x);
    return x == x ? unit : (T)0;
}

#if N > 1

T clamp(T x, S low, S high) {
    return clamp(x, (T)low, (T)high);
}

T mix(T x, T y, S a) {
    return mix(x, y, (T)a);
}

T step(S edge, T x) {
    return step((T)edge, x);
}

T smoothstep(S edge0, S edge1, T x) {
    return smoothstep((T)edge0, (T)edge1, x);
}

#endif
