package dev.quern.builtin.library;

import dev.quern.abi.AddressSpace;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.PointerType;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;

/**
 * Defines an overload by calls of a simpler one: on scalars in place of vectors, on float in place
 * of half, and on a private variable in place of a pointer to a second result.
 */
record Adapter(Overload outer, Overload inner) {
    /** The adapter that defines an overload, or null if it has a body of its own. */
    static @Nullable Adapter of(Overload overload, Builtins builtins) {
        boolean viaFloat = overload.row().isHalfViaFloat();
        if (!overload.row().isElementWise() && !viaFloat) return null;
        var parameters = new ArrayList<CType>();
        for (CType parameter : overload.parameters())
            parameters.add(simplified(parameter, viaFloat));
        if (parameters.equals(overload.parameters())) return null;
        Overload inner = builtins.exactly(overload.name(), parameters);
        if (inner == null)
            throw new IllegalStateException(overload + " has no form on " + parameters);
        return new Adapter(overload, inner);
    }

    private static CType simplified(CType type, boolean viaFloat) {
        if (type instanceof PointerType pointer) {
            return PointerType.to(simplified(pointer.target(), viaFloat), AddressSpace.PRIVATE);
        }
        ScalarType scalar = type.scalar();
        if (scalar == null) return type;
        return viaFloat && scalar == ScalarType.HALF ? ScalarType.FLOAT : scalar;
    }

    /** Gives {@code function}, which stands for the outer overload, a body. */
    void define(Function function, Function callee) {
        var builder = new Builder(function.addBlock());
        int count = function.params().size();
        Value[] arguments = new Value[count];
        Value[] outputs = new Value[count];
        for (int i = 0; i < count; i++) {
            if (!function.param(i).type().isPointer()) continue;
            int bytes = pointee(inner, i).bits() / Byte.SIZE;
            arguments[i] = builder.alloca(bytes, bytes);
            outputs[i] = Constant.undefined(pointee(outer, i));
        }
        Value result = Constant.undefined(function.returnType());
        for (int lane = 0; lane < function.returnType().lanes(); lane++) {
            for (int i = 0; i < count; i++) {
                if (outputs[i] == null)
                    arguments[i] =
                            builder.cast(
                                    Op.FPEXT,
                                    builder.lane(function.param(i), lane),
                                    callee.param(i).type());
            }
            result = withLane(builder, result, lane, builder.call(callee, arguments));
            for (int i = 0; i < count; i++) {
                if (outputs[i] == null) continue;
                Type type = pointee(inner, i);
                outputs[i] =
                        withLane(
                                builder,
                                outputs[i],
                                lane,
                                builder.load(type, arguments[i], IrTypes.alignment(type)));
            }
        }
        for (int i = 0; i < count; i++) {
            if (outputs[i] != null)
                builder.store(function.param(i), outputs[i], IrTypes.alignment(outputs[i].type()));
        }
        builder.ret(result);
    }

    private static Type pointee(Overload overload, int parameter) {
        return IrTypes.of(((PointerType) overload.parameters().get(parameter)).target());
    }

    private static Value withLane(Builder builder, Value whole, int lane, Value value) {
        Value element = builder.cast(Op.FPTRUNC, value, whole.type().element());
        return whole.type().isVector() ? builder.insert(whole, element, lane) : element;
    }
}
