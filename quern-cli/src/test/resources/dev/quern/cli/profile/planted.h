float rough(float x) {
    float y = x + 1.0f;
    for (int k = 0; k < 20; k++) y = pow(y, 0.9f) + x; // slow: helper
    return y * 0.5f;
}

#define SPREAD(x) tgamma(erf(x) + lgamma(x + 2.0f))
