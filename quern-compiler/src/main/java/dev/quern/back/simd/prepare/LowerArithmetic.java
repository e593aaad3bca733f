package dev.quern.back.simd.prepare;

import dev.quern.transform.legalize.Legalize;
import dev.quern.transform.legalize.Missing;

/** Rewrites the scalar operations that a CPU would round differently or call a library for. */
final class LowerArithmetic extends Legalize {
    LowerArithmetic(boolean fusedFma) {
        super(
                fusedFma ? Missing.MULTIPLY_ADD : Missing.FUSION,
                Missing.HALF_FMA,
                Missing.DOUBLE_TO_HALF);
    }
}
