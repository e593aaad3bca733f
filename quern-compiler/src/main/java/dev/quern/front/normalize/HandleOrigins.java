package dev.quern.front.normalize;

import dev.quern.analysis.CallGraph;
import dev.quern.builtin.Mangler;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.ir.text.Handles;
import dev.quern.transform.scalar.RemoveDeadCode;

import java.util.HashSet;

/** Follows an image or a sampler that older IR, or IGC's, carries as a pointer or an integer. */
public final class HandleOrigins {
    public static final String MAKE_SAMPLER = "__translate_sampler_initializer";

    private HandleOrigins() {}

    /** Whether a function gives its one argument back under another type. */
    static boolean onlyConverts(Function fn) {
        if (!fn.isDeclaration() || fn.params().size() != 1) return false;
        String name = Mangler.baseName(fn.name());
        return name.startsWith(Handles.BITS_OF)
                || name.equals(MAKE_SAMPLER)
                || name.equals("__builtin_IB_convert_sampler_to_int")
                || name.equals("__builtin_IB_cast_object_to_generic_ptr");
    }

    /**
     * Strips casts and conversions, to reach the handle or the literal sampler's bits behind a
     * value.
     */
    public static Value of(Value value) {
        Value origin = value;
        while (origin instanceof Inst inst
                && (inst.op().kind() == Op.Kind.CAST
                        || inst.op() == Op.MAKE_SAMPLER
                        || (inst.op() == Op.CALL && onlyConverts(inst.callee())))) {
            origin = inst.operand(0);
        }
        return origin;
    }

    public static Value image(Inst call, int operand) {
        Value origin = of(call.operand(operand));
        if (origin.type() instanceof Type.Image) return origin;
        throw lost(call, operand, "image");
    }

    /** The sampler, made ahead of the call if it is a literal. */
    public static Value sampler(Inst call, int operand) {
        Value origin = of(call.operand(operand));
        if (origin.type().equals(Type.Handle.SAMPLER)) return origin;
        if (!(origin instanceof Constant.Scalar bits) || !bits.type().isInteger())
            throw lost(call, operand, "sampler");
        return Builder.before(call)
                .emit(Op.MAKE_SAMPLER, Type.Handle.SAMPLER, Constant.i32((int) bits.bits()));
    }

    public static TargetException lost(Inst call, int operand, String what) {
        String subject =
                "the %s of '%s' (argument %d)"
                        .formatted(what, Mangler.baseName(call.callee().name()), operand + 1);
        return new TargetException(
                call,
                subject
                        + " cannot be traced to a kernel argument"
                        + (what.equals("sampler") ? " or a literal" : ""));
    }

    /** Removes the conversions that tracing has left with no use. */
    public static void removeConversions(Module module) {
        for (Function fn : module.functions()) {
            if (onlyConverts(fn)) fn.traits().add(Function.Trait.PURE);
        }
        var called = new HashSet<Function>();
        for (Function fn : module.definitions()) {
            if (CallGraph.calls(fn).stream().anyMatch(call -> onlyConverts(call.callee())))
                new RemoveDeadCode().run(fn);
            for (Inst call : CallGraph.calls(fn)) called.add(call.callee());
        }
        for (Function fn : module.functions()) {
            if (onlyConverts(fn) && !called.contains(fn)) module.remove(fn);
        }
    }
}
