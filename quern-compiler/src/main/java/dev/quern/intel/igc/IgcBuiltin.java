package dev.quern.intel.igc;

import dev.quern.abi.ImageShape;
import dev.quern.ir.Builder;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.TargetException;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

/**
 * One of IGC's {@code __builtin_IB_} functions on texels, which take images and samplers as
 * integers. {@link #named} is the table that import and {@link ResolveIgcBuiltins} share.
 *
 * @param shape a buffer or a depth image counts as the plain shape of its dimensions
 */
record IgcBuiltin(Operation operation, ImageShape shape) {
    static final String PREFIX = "__builtin_IB_";

    /** What a builtin does, the GenISA intrinsic that does it, and the builtin's parameters. */
    enum Operation {
        SAMPLE("sampleLptr", "image sampler coordinate level"),
        SAMPLE_BY_GRADIENTS("sampleDptr", "image sampler coordinate gradient gradient"),
        LOAD("ldptr", "image coordinate level"),
        LOAD_WRITABLE("typedread", "image coordinate level"),
        LOAD_CONTROL("ldmcsptr", "image coordinate"),
        LOAD_SAMPLE("ldmsptr", "image coordinate level control"),
        WRITE("typedwrite", "image coordinate color level");

        final String intrinsic;
        private final String parameters;

        Operation(String intrinsic, String parameters) {
            this.intrinsic = intrinsic;
            this.parameters = parameters;
        }

        boolean samples() {
            return this == SAMPLE || this == SAMPLE_BY_GRADIENTS;
        }
    }

    /**
     * The builtin that a function is, or null. Names are {@code OCL_SHAPE_VERB} and {@code
     * write_SHAPE_TYPE}.
     */
    static @Nullable IgcBuiltin named(Function fn) {
        if (!fn.isDeclaration() || !fn.name().startsWith(PREFIX)) return null;
        String[] words = fn.name().substring(PREFIX.length()).split("_", 3);
        if (words.length < 3) return null;
        ImageShape shape =
                switch (words[1]) {
                    case "1d" -> ImageShape.IMAGE1D;
                    case "1darr" -> ImageShape.IMAGE1D_ARRAY;
                    case "2d" -> ImageShape.IMAGE2D;
                    case "2darr" -> ImageShape.IMAGE2D_ARRAY;
                    case "3d" -> ImageShape.IMAGE3D;
                    default -> null;
                };
        Operation operation =
                switch (words[0] + " " + words[2]) {
                    case "OCL sample_l", "OCL sample_lui" -> Operation.SAMPLE;
                    case "OCL sample_d", "OCL sample_dui" -> Operation.SAMPLE_BY_GRADIENTS;
                    case "OCL ld", "OCL ldui", "OCL ld_ro", "OCL ldui_ro" -> Operation.LOAD;
                    case "OCL ld_rw", "OCL ldui_rw" -> Operation.LOAD_WRITABLE;
                    case "OCL ldmcs" -> Operation.LOAD_CONTROL;
                    case "OCL ld2dms", "OCL ld2dmsui" -> Operation.LOAD_SAMPLE;
                    case "write f", "write ui" -> Operation.WRITE;
                    case "write u1i", "write u2i", "write u3i", "write u4i" -> Operation.WRITE;
                    default -> null;
                };
        if (shape == null || operation == null) return null;
        boolean multisampled =
                operation == Operation.LOAD_CONTROL || operation == Operation.LOAD_SAMPLE;
        return multisampled && shape.dimensions() != 2 ? null : new IgcBuiltin(operation, shape);
    }

    /**
     * Refuses a call whose types are not IGC's. Three coordinates may come in three lanes or four.
     */
    void check(Inst call) {
        String[] parameters = operation.parameters.split(" ", -1);
        Type number = operation.samples() ? Type.F32 : Type.I32;
        boolean fits =
                call.operandCount() == parameters.length
                        && (operation == Operation.WRITE
                                ? call.type().isVoid()
                                : call.type().bits() == 32 && call.type().lanes() == 4);
        for (int i = 0; fits && i < parameters.length; i++) {
            Type type = call.operand(i).type();
            fits =
                    switch (parameters[i]) {
                        case "coordinate" -> holds(type, number, shape.axes());
                        case "gradient" -> holds(type, number, shape.dimensions());
                        case "level" -> type.equals(number);
                        case "control" -> type.equals(Type.F32.withLanes(4));
                        case "color" -> type.bits() == 32 && type.lanes() <= 4;
                        default -> true;
                    };
        }
        if (!fits) throw mistyped(call);
    }

    private static boolean holds(Type type, Type element, int count) {
        return type.equals(element.withLanes(count))
                || (count == 3 && type.equals(element.withLanes(4)));
    }

    static TargetException mistyped(Inst call) {
        return new TargetException(
                call,
                "'" + call.callee().name() + "' is not declared with the types that IGC gives it");
    }

    /** The first lanes of a vector, or a scalar, followed by padding up to {@code total} values. */
    static List<Value> lanes(Builder b, Value value, int count, Value padding, int total) {
        var lanes = new ArrayList<Value>();
        for (int i = 0; i < total; i++) lanes.add(i < count ? b.lane(value, i) : padding);
        return lanes;
    }
}
