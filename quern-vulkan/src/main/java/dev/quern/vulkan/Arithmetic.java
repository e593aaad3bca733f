package dev.quern.vulkan;

import dev.quern.analysis.CallGraph;
import dev.quern.back.vulkan.VulkanCompiler;
import dev.quern.builtin.library.Library;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.options.VulkanOptions.FloatMode.Kind;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/**
 * What a driver's arithmetic does where Vulkan leaves it open: whether {@code Fma} rounds once, and
 * whether subnormal doubles are kept. Each is probed for the first kernel that it bears on.
 */
final class Arithmetic {
    /** Each row is three operands, and the first becomes the result. */
    private static final String FUSION =
            """
            #define ROW(i) x[3 * (i)] = fma(x[3 * (i)], x[3 * (i) + 1], x[3 * (i) + 2]);
            #define ROWS ROW(0) ROW(1) ROW(2) ROW(3) ROW(4)
            kernel void probe(global float *words) {
                { global float *x = words; ROWS }
            #if DOUBLES
                { global double *x = (global double *)(words + 16); ROWS }
            #endif
            }
            """;

    /**
     * The first two need the product's low half. The next two lie just beside a tie, so a sum in a
     * wider type rounds them wrongly. In the last, the product alone overflows.
     */
    private static final float[][] FLOAT_ROWS = {
        {0x1.000002p0f, 0x1.000002p0f, -0x1.000004p0f},
        {0x1.fffffep0f, -0x1.fffffep0f, 0x1.fffffcp1f},
        {0x1.001p0f, 0x1.001p0f, 0x1p-100f},
        {0x1.000002p0f, 0x1.8p0f, -0x1p-100f},
        {Float.MAX_VALUE, 2, -Float.MAX_VALUE}
    };

    private static final double[][] DOUBLE_ROWS = {
        {1 + 0x1p-52, 1 + 0x1p-52, -1 - 0x1p-51},
        {2 - 0x1p-52, 0x1p-52 - 2, 4 - 0x1p-50},
        {1 + 0x1p-26, 1 + 0x1p-27, 0x1p-200},
        {1 + 0x1p-52, 1.5, -0x1p-200},
        {Double.MAX_VALUE, 2, -Double.MAX_VALUE}
    };

    private static final String UNDERFLOW =
            """
            kernel void probe(global double *x) {
                double tiny = x[0], least = x[1], scale = x[2], zero = x[3];
                x[0] = tiny + least;
                x[1] = least * scale;
                x[2] = tiny / scale;
                x[3] = least - tiny;
                x[4] = mad(tiny, scale, tiny);
                x[5] = fmax(zero, tiny);
                x[6] = zero < tiny ? scale : least;
                x[7] = floor(-tiny);
            }
            """;

    private final VulkanBackend backend;
    private @Nullable Boolean fuses;
    private @Nullable Boolean flushes;
    private volatile @Nullable Library other;

    Arithmetic(VulkanBackend backend) {
        this.backend = backend;
    }

    /** A program's target, with what the probes show that matters to one of its kernels. */
    VulkanOptions refine(
            VulkanOptions target, Function kernel, BuildOptions build, Library library) {
        boolean isKnown =
                target.has(Kind.DENORM_PRESERVE, Long.SIZE)
                        || target.has(VulkanFeature.KEEPS_SUBNORMALS)
                        || target.has(VulkanFeature.FLUSHES_DOUBLES);
        if (!isKnown
                && target.has(VulkanFeature.FLOAT64)
                && !VulkanCompiler.mayFlushDoubles(build)
                && hasAny(kernel, Arithmetic::takesDouble)
                && flushes(library)) target = target.with(VulkanFeature.FLUSHES_DOUBLES);
        if (!target.fusesFloats()
                && backend.settings.mayFuse()
                && hasAny(kernel, Arithmetic::mayNeedFma)
                && fuses(library)) target = target.with(VulkanFeature.FUSED_FMA);
        return target;
    }

    /** The device's library, or its twin if the target differs from it on fusion. */
    Library libraryFor(VulkanOptions target, Library usual) {
        if (target.hasFusedFma() == usual.features().fusedFma()) return usual;
        // Threads may race, which only costs a second copy.
        Library twin = other;
        if (twin == null) {
            twin = new Library(usual.features().withFusedFma(target.hasFusedFma()));
            other = twin;
        }
        return twin;
    }

    private static boolean hasAny(Function kernel, Predicate<Inst> test) {
        for (Function fn : CallGraph.calleesFirst(List.of(kernel))) {
            if (!fn.isDeclaration() && fn.instructions().stream().anyMatch(test)) return true;
        }
        return false;
    }

    /** A double that the library makes from floats is far from being subnormal. */
    private static boolean takesDouble(Inst inst) {
        for (Value operand : inst.operands()) {
            if (operand.type().element().equals(Type.F64)) return true;
        }
        return false;
    }

    private static boolean mayNeedFma(Inst inst) {
        return inst.is(Op.FMA)
                || (inst.is(Op.CALL)
                        && inst.callee().isDeclaration()
                        && inst.type().isFloat()
                        && inst.operandCount() > 0
                        && inst.operand(0).type().isFloat());
    }

    private synchronized boolean fuses(Library library) {
        if (fuses == null) fuses = findFusion(library);
        return fuses;
    }

    private synchronized boolean flushes(Library library) {
        if (flushes == null) flushes = findFlushing(library);
        return flushes;
    }

    private boolean findFusion(Library library) {
        boolean hasDouble = library.features().hasDouble();
        // One more float aligns the doubles.
        var floats = new float[3 * FLOAT_ROWS.length + 1];
        var doubles = new double[3 * DOUBLE_ROWS.length];
        for (int row = 0; row < FLOAT_ROWS.length; row++) {
            System.arraycopy(FLOAT_ROWS[row], 0, floats, 3 * row, 3);
            System.arraycopy(DOUBLE_ROWS[row], 0, doubles, 3 * row, 3);
        }
        int[] operands = words(floats, doubles);
        for (int i = 0; i < doubles.length; i += 3) {
            floats[i] = Math.fma(floats[i], floats[i + 1], floats[i + 2]);
            if (hasDouble) doubles[i] = Math.fma(doubles[i], doubles[i + 1], doubles[i + 2]);
        }
        return gives(
                "#define DOUBLES " + (hasDouble ? 1 : 0) + "\n" + FUSION,
                library,
                backend.target.with(VulkanFeature.FUSED_FMA),
                operands,
                words(floats, doubles));
    }

    private boolean findFlushing(Library library) {
        double tiny = 0x1p-1060;
        double least = Double.MIN_NORMAL;
        double[] operands = {tiny, least, 0.25, 0, 0, 0, 0, 0};
        double[] exact = {
            tiny + least, least / 4, tiny * 4, least - tiny, tiny * 1.25, tiny, 0.25, -1
        };
        var none = new float[0];
        return !gives(
                UNDERFLOW, library, backend.target, words(none, operands), words(none, exact));
    }

    private boolean gives(
            String source, Library library, VulkanOptions target, int[] operands, int[] results) {
        VulkanOptions bare = target.without(VulkanFeature.FLUSHES_DOUBLES);
        byte[] question = new ModuleFormat.Writer().target(bare).text(source).toBytes();
        IntSupplier agreement =
                () -> {
                    try (var probe =
                            new Probe(backend, library, Probe.parse(source, library), bare)) {
                        return Arrays.equals(probe.run(operands), results) ? 1 : 0;
                    }
                };
        return backend.probes.remembered(HexFormat.of().formatHex(question), agreement) == 1;
    }

    private static int[] words(float[] floats, double[] doubles) {
        MemorySegment first = MemorySegment.ofArray(floats);
        MemorySegment all = MemorySegment.ofArray(new int[floats.length + 2 * doubles.length]);
        all.copyFrom(first).asSlice(first.byteSize()).copyFrom(MemorySegment.ofArray(doubles));
        return all.toArray(ValueLayout.JAVA_INT);
    }
}
