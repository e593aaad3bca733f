package dev.quern.back.simd.emit;

import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import java.util.List;

/** Hides from LLVM how a value was made. That takes no code. */
final class Fences {
    private Fences() {}

    /** A copy of a vector of 32-bit or 64-bit integers. */
    static Value opaque(Builder b, Value vector) {
        Type type = vector.type();
        Type floats = type.withElement(type.bits() == Long.SIZE ? Type.F64 : Type.F32);
        String name = "llvm.arithmetic.fence.v" + type.lanes() + "f" + type.bits();
        Module module = b.function().module();
        Function fence = module.function(name);
        if (fence == null) fence = module.addFunction(name, floats, List.of(floats));
        return b.cast(Op.BITCAST, b.call(fence, b.cast(Op.BITCAST, vector, floats)), type);
    }
}
