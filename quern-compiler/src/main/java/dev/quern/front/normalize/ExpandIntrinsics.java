package dev.quern.front.normalize;

import dev.quern.builtin.Family;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.table.Builtins;
import dev.quern.builtin.type.ScalarType;
import dev.quern.ir.Builder;
import dev.quern.ir.Comparison;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;

/**
 * Replaces the calls of LLVM's intrinsics that are not operations of the IR, by operations and by
 * calls of builtins. One that is unknown, or has the wrong types, stays as it is.
 */
public final class ExpandIntrinsics {
    /** Those that only annotate their first operand, and give it back. */
    private static final List<String> IDENTITIES =
            Family.words(
                    """
                    expect expect.with.probability annotation ptr.annotation canonicalize
                    launder.invariant.group strip.invariant.group arithmetic.fence
                    """);

    /** Those that may do nothing and give zero. */
    private static final List<String> NO_OPS =
            Family.words(
                    """
                    donothing sideeffect prefetch stacksave stackrestore
                    invariant.start invariant.end is.constant
                    """);

    /** Those that are the builtin of the same name. */
    private static final List<String> MATH =
            Family.words(
                    """
                    exp exp2 exp10 log log2 log10 pow ldexp round
                    sin cos tan asin acos atan atan2 sinh cosh tanh
                    """);

    /** The reductions, each named after its {@link Op}. */
    private static final List<String> REDUCTIONS =
            Family.words("add mul and or xor smin smax umin umax fadd fmul fmin fmax");

    private final Module module;
    private final Builtins builtins;

    public ExpandIntrinsics(Module module, Builtins builtins) {
        this.module = module;
        this.builtins = builtins;
    }

    public void run() {
        var expanded = new LinkedHashSet<Function>();
        var kept = new HashSet<Function>();
        // Last first, so that splitting a block at a call never moves much of it.
        for (Inst call : BuiltinCalls.calls(module, ExpandIntrinsics::isIntrinsic).reversed()) {
            Builder b = Builder.before(call);
            b.setMathFlags(call.flags());
            Value result = expand(b, call, stem(call.callee().name()));
            (result == null ? kept : expanded).add(call.callee());
            if (result != null) call.replaceWith(result);
        }
        expanded.removeAll(kept);
        expanded.forEach(module::remove);
    }

    private static boolean isIntrinsic(Function fn) {
        return fn.name().startsWith("llvm.") || fn.name().startsWith("quern.frem.");
    }

    /** The name without its {@code llvm.} prefix and its type suffixes. */
    public static String stem(String name) {
        return name.substring(name.indexOf('.') + 1)
                .replaceFirst("(\\.(v\\d+)?[ifp]\\d+(i8)?)+$", "");
    }

    /** The call's value, which is anything if it has none; null if it cannot be expanded. */
    private @Nullable Value expand(Builder b, Inst call, String stem) {
        Value[] x = call.operands();
        Type type = call.type();
        if (stem.startsWith("vector.reduce."))
            return reduce(b, stem.substring("vector.reduce.".length()), x, type);
        boolean keepsType = x.length > 0 && x[0].type().equals(type);
        if (IDENTITIES.contains(stem)) return keepsType ? x[0] : null;
        boolean isTrap =
                stem.equals("trap") && call.next() != null && call.next().is(Op.UNREACHABLE);
        if (isTrap || NO_OPS.contains(stem) || MemoryLoops.expand(call, stem))
            return Constant.zero(type);
        if (x.length == 0) return null;
        if (stem.equals("ptrmask")) return keepsType && x.length == 2 ? mask(b, x[0], x[1]) : null;
        if (x[0].type().isInteger()) return onIntegers(b, stem, x, type);
        return x[0].type().isFloat() ? onFloats(b, stem, x, type) : null;
    }

    /** Steps back by the bits that the mask clears, so that the pointer keeps its allocation. */
    private @Nullable Value mask(Builder b, Value pointer, Value mask) {
        Type size = module.sizeType();
        if (!(pointer.type() instanceof Type.Pointer) || !mask.type().equals(size)) return null;
        Value cleared = b.and(b.cast(Op.PTRTOINT, pointer, size), b.not(mask));
        return b.ptrAdd(pointer, b.sub(Constant.zero(size), cleared));
    }

    private static boolean are(Value[] x, int count, Type type) {
        return x.length == count && Arrays.stream(x).allMatch(value -> value.type().equals(type));
    }

    private static @Nullable Value onIntegers(Builder b, String stem, Value[] x, Type type) {
        int bits = type.bits();
        return switch (stem) {
            case "bswap" -> are(x, 1, type) && bits % 16 == 0 ? reverse(b, x[0], Byte.SIZE) : null;
            case "bitreverse" -> are(x, 1, type) ? reverse(b, x[0], 1) : null;
            case "fshr" -> {
                if (!are(x, 3, type)) yield null;
                Value count = b.op(Op.UREM, x[2], bits);
                Value rotated = b.op(Op.FSHL, x[0], x[1], b.sub(Constant.of(type, bits), count));
                yield x[0].equals(x[1])
                        ? rotated
                        : b.select(b.compare(Comparison.EQ, count, 0), x[1], rotated);
            }
            case "scmp", "ucmp" -> {
                if (!are(x, 2, x[0].type())
                        || !type.isInteger()
                        || bits == 1
                        || type.lanes() != x[0].type().lanes()) yield null;
                Comparison less = stem.equals("scmp") ? Comparison.SLT : Comparison.ULT;
                yield b.sub(
                        b.cast(Op.ZEXT, b.compare(less, x[1], x[0]), type),
                        b.cast(Op.ZEXT, b.compare(less, x[0], x[1]), type));
            }
            default -> null;
        };
    }

    /** Reverses the order of the groups of {@code unit} bits, by exchanging ever larger ones. */
    private static Value reverse(Builder b, Value value, int unit) {
        Type type = value.type();
        int width = Integer.highestOneBit(2 * type.bits() - 1);
        Value x = b.resize(value, type.withElement(Type.integer(width)), false);
        for (int step = unit; step < width; step *= 2) {
            long lowHalves = Long.divideUnsigned(-1, (1L << step) + 1);
            Value raised = b.op(Op.SHL, b.op(Op.AND, x, lowHalves), step);
            x = b.or(raised, b.op(Op.AND, b.op(Op.LSHR, x, step), lowHalves));
        }
        return width == type.bits()
                ? x
                : b.resize(b.op(Op.LSHR, x, width - type.bits()), type, false);
    }

    private @Nullable Value onFloats(Builder b, String stem, Value[] x, Type type) {
        Type real = x[0].type();
        if (type.lanes() != real.lanes() || type.isVector() != real.isVector()) return null;
        return switch (stem) {
            case "roundeven", "nearbyint" -> are(x, 1, type) ? b.op(Op.RINT, x[0]) : null;
            case "frem" -> builtin(b, "fmod", type, x);
            case "powi" -> builtin(b, "pown", type, x);
            case "minimum", "maximum" ->
                    are(x, 2, type) ? extreme(b, stem.equals("minimum"), x[0], x[1]) : null;
            case "lrint", "llrint" ->
                    type.isInteger() ? b.cast(Op.FPTOSI, b.op(Op.RINT, x[0]), type) : null;
            case "lround", "llround" -> {
                Value whole = type.isInteger() ? builtin(b, "round", real, x) : null;
                yield whole == null ? null : b.cast(Op.FPTOSI, whole, type);
            }
            case "fptosi.sat", "fptoui.sat" -> {
                if (!type.isInteger() || type.bits() == 1 || UnusualIntegers.isUnusual(type))
                    yield null;
                ScalarType to = ScalarType.integer(type.bits() / 8, stem.startsWith("fptosi"));
                yield builtin(b, "convert_" + to + "_sat", type, x);
            }
            case "is.fpclass" ->
                    x.length == 2 && x[1] instanceof Constant.Scalar classes && type.bits() == 1
                            ? isInClass(b, x[0], classes.bits())
                            : null;
            default -> MATH.contains(stem) ? builtin(b, stem, type, x) : null;
        };
    }

    /** Calls the scalar overload for each lane; null if there is none for these types. */
    private @Nullable Value builtin(Builder b, String name, Type result, Value[] x) {
        var elements = new ArrayList<Type>();
        for (Value argument : x) {
            if (argument.type().isVector() && argument.type().lanes() != result.lanes())
                return null;
            elements.add(argument.type().element());
        }
        Overload overload = BuiltinCalls.overload(builtins, name, elements);
        if (overload == null || !IrTypes.of(overload.result()).equals(result.element()))
            return null;
        Value whole = Constant.undefined(result);
        for (int lane = 0; lane < result.lanes(); lane++) {
            var arguments = new Value[x.length];
            for (int i = 0; i < x.length; i++)
                arguments[i] = x[i].type().isVector() ? b.extract(x[i], lane) : x[i];
            Value value = b.call(overload.declareIn(module), arguments);
            whole = result.isVector() ? b.insert(whole, value, lane) : value;
        }
        return whole;
    }

    /** Unlike the IR's own, these give NaN if either is, and put -0 below +0. */
    private static Value extreme(Builder b, boolean least, Value x, Value y) {
        Value tieBits = b.op(least ? Op.OR : Op.AND, b.bitsOf(x), b.bitsOf(y));
        Value tie = b.cast(Op.BITCAST, tieBits, x.type());
        Value equal = b.compare(Comparison.FOEQ, x, y);
        Value ordered = b.select(equal, tie, b.op(least ? Op.FMIN : Op.FMAX, x, y));
        return b.select(
                b.compare(Comparison.FUNO, x, y), Constant.real(x.type(), Double.NaN), ordered);
    }

    /** Each class, in the order of LLVM's mask, is a range of bit patterns. */
    private static Value isInClass(Builder b, Value real, long classes) {
        int width = real.type().bits();
        long sign = 1L << (width - 1);
        long normal = 1L << (width == 16 ? 10 : width == 32 ? 23 : 52);
        long infinity = sign - normal;
        long quiet = infinity + normal / 2;
        long[][] magnitudes = {
            {infinity + 1, quiet - 1},
            {quiet, sign - 1},
            {infinity, infinity},
            {normal, infinity - 1},
            {1, normal - 1},
            {0, 0}
        };
        Value bits = b.bitsOf(real);
        Value found = Constant.zero(real.type().withElement(Type.I1));
        for (int i = 0; i < 10; i++) {
            if ((classes >> i & 1) == 0) continue;
            long[] range = magnitudes[i < 6 ? i : 11 - i];
            Value tested = i < 2 ? b.op(Op.AND, bits, sign - 1) : bits;
            long low = range[0] + (i >= 2 && i < 6 ? sign : 0);
            Value distance = b.op(Op.SUB, tested, low);
            found = b.or(found, b.compare(Comparison.ULE, distance, range[1] - range[0]));
        }
        return found;
    }

    /** Float sums and products start from a first operand, and go in the order of the lanes. */
    private static @Nullable Value reduce(Builder b, String name, Value[] x, Type type) {
        if (!REDUCTIONS.contains(name)) return null;
        Op op = Op.valueOf(name.toUpperCase(Locale.ROOT));
        boolean hasStart = op == Op.FADD || op == Op.FMUL;
        if (x.length != (hasStart ? 2 : 1) || (hasStart && !x[0].type().equals(type))) return null;
        Value vector = x[x.length - 1];
        boolean fits = name.startsWith("f") ? type.isFloat() : type.isInteger();
        if (!fits || !vector.type().isVector() || !vector.type().element().equals(type))
            return null;
        Value total = hasStart ? x[0] : b.extract(vector, 0);
        for (int lane = hasStart ? 0 : 1; lane < vector.type().lanes(); lane++)
            total = b.op(op, total, b.extract(vector, lane));
        return total;
    }
}
