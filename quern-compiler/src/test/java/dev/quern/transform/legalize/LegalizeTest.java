package dev.quern.transform.legalize;

import static dev.quern.transform.PassAssertions.assertPass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import dev.quern.eval.Arithmetic;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Type;
import dev.quern.ir.Value;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;

class LegalizeTest {
    @Test
    void onlyWhatIsMissingIsReplaced() {
        assertPass(
                new Legalize(Missing.FUNNEL_SHIFT),
                """
                  declare i32 @llvm.fshl.i32(i32, i32, i32)
                  define i32 @f(i32 %x, i32 %y) {
                    %rest = srem i32 %x, %y
                    %turned = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 %y)
                -   %r = call i32 @llvm.fshl.i32(i32 %rest, i32 %turned, i32 35)
                +   %high = shl i32 %rest, 3
                +   %low = lshr i32 %turned, 29
                +   %r = or i32 %high, %low
                    ret i32 %r
                  }
                """);
    }

    @Test
    void aTargetThatLacksNothingSeesNoChange() {
        assertPass(
                new Legalize(),
                """
                  define i1 @f(i1 %x, i1 %y) {
                    %r = add i1 %x, %y
                    ret i1 %r
                  }
                """);
    }

    @Test
    void aReplacementIsLegalizedToo() {
        assertPass(
                new Legalize(Missing.ODD_WIDTH_ACCESS, Missing.BOOLEAN_CASTS),
                """
                  define void @f(ptr %p, ptr %q) {
                -   %flag = load volatile i1, ptr %p, align 1
                -   store i1 %flag, ptr %q, align 1
                +   %byte = load volatile i8, ptr %p, align 1
                +   %low = and i8 %byte, 1
                +   %flag = icmp ne i8 %low, 0
                +   %again = select i1 %flag, i8 1, i8 0
                +   store i8 %again, ptr %q, align 1
                    ret void
                  }
                """);
    }

    @Test
    void aNarrowSwitchIsZeroExtended() {
        assertPass(
                new Legalize(Missing.NARROW_SWITCH),
                """
                  define i32 @f(i8 %x) {
                -   switch i8 %x, label %other [ i8 -1, label %top ]
                +   %wide = zext i8 %x to i32
                +   switch i32 %wide, label %other [ i32 255, label %top ]
                  top:
                    ret i32 1
                  other:
                    ret i32 0
                  }
                """);
    }

    @Test
    void multiplyAddIsFusedOnlyWhereThatIsFast() {
        String text =
                """
                  declare float @llvm.fmuladd.f32(float, float, float)
                  declare float @llvm.fma.f32(float, float, float)
                  define float @f(float %x, float %y) {
                -   %r = call float @llvm.fmuladd.f32(float %x, float %x, float %y)
                +   REPLACEMENT
                    ret float %r
                  }
                """;
        assertPass(
                new Legalize(Missing.MULTIPLY_ADD),
                text.replace(
                        "REPLACEMENT",
                        "%r = call float @llvm.fma.f32(float %x, float %x, float %y)"));
        assertPass(
                new Legalize(Missing.FUSION),
                text.replace("REPLACEMENT", "%p = fmul float %x, %x\n+ %r = fadd float %p, %y"));
    }

    @ParameterizedTest
    @CsvSource({"SADD_SAT,2", "UADD_SAT,2", "SSUB_SAT,2", "USUB_SAT,2", "CTTZ,1", "FSHL,3"})
    void integerExpansionsComputeTheSame(Op op, int operands) {
        for (int bits : new int[] {1, 8, 16, 32, 64})
            assertExpansion(Type.integer(bits), operands, (b, x) -> b.op(op, x));
    }

    @ParameterizedTest
    @CsvSource({
        "ADD,2", "SUB,2", "MUL,2", "SDIV,2", "UREM,2", "SMIN,2", "UMAX,2", "ABS,1", "CTLZ,1",
        "CTPOP,1"
    })
    void booleanExpansionsComputeTheSame(Op op, int operands) {
        assertExpansion(Type.I1, operands, (b, x) -> b.op(op, x));
    }

    @Test
    void aRemainderHasTheSignOfItsDividend() {
        assertExpansion(Type.I8, 2, (b, x) -> b.op(Op.SREM, x[0], b.op(Op.UMAX, x[1], 1)));
    }

    @Test
    void halfExpansionsRoundOnce() {
        assertExpansion(Type.F16, 3, (b, x) -> b.op(Op.FMA, x));
        // Rounding to the nearest float first would make a tie of this, and then give 1.
        Function fn = legalized(Type.F64, 1, (b, x) -> b.cast(Op.FPTRUNC, x[0], Type.F16));
        assertEquals(0x3C01, evaluate(fn, Double.doubleToRawLongBits(1 + 0x1p-11 + 0x1p-40)));
    }

    @Test
    void halvesConvertExactlyWithoutHalfArithmetic() {
        Function widen = function(Type.F16, 1, (b, x) -> FloatExpansion.halfToFloat(b, x[0]));
        Function narrow = function(Type.F32, 1, (b, x) -> FloatExpansion.floatToHalf(b, x[0]));
        for (int half = 0; half <= 0x7C00; half += half < 0x7BF0 ? 7 : 1) {
            float exact = Float.float16ToFloat((short) half);
            assertEquals(Float.floatToRawIntBits(exact), evaluate(widen, half));
            float tie = (exact + Float.float16ToFloat((short) Math.min(half + 1, 0x7C00))) / 2;
            for (float x : new float[] {exact, Math.nextDown(tie), tie, Math.nextUp(tie)})
                assertEquals(
                        Float.floatToFloat16(x),
                        (short)
                                evaluate(
                                        narrow,
                                        Integer.toUnsignedLong(Float.floatToRawIntBits(x))));
        }
    }

    private static void assertExpansion(
            Type type, int operands, BiFunction<Builder, Value[], Value> body) {
        Function before = function(type, operands, body);
        Function after = legalized(type, operands, body);
        long least = 1L << (type.bits() - 1);
        long[] edges = {0, 1, -1, least, least - 1};
        var random = new Random(1);
        for (int i = 0; i < 500; i++) {
            var x = new long[operands];
            Arrays.setAll(
                    x,
                    _ ->
                            (random.nextBoolean()
                                            ? edges[random.nextInt(edges.length)]
                                            : random.nextLong())
                                    & Arithmetic.mask(type.bits()));
            long expected = evaluate(before, x);
            if (type.isFloat() && Double.isNaN(Arithmetic.toReal(type.bits(), expected))) continue;
            assertEquals(expected, evaluate(after, x), type + " " + Arrays.toString(x));
        }
    }

    private static Function legalized(
            Type type, int operands, BiFunction<Builder, Value[], Value> body) {
        Function fn = function(type, operands, body);
        new Legalize(Missing.values()).run(fn);
        for (Inst inst : fn.instructions()) assertNull(Missing.of(inst), inst.op().text());
        return fn;
    }

    /** A function for {@link #evaluate}, which ignores the declared type of the result. */
    private static Function function(
            Type type, int operands, BiFunction<Builder, Value[], Value> body) {
        Function fn = new Module(64).addFunction("f", type, Collections.nCopies(operands, type));
        var b = new Builder(fn.addBlock());
        b.ret(body.apply(b, fn.params().toArray(new Value[0])));
        return fn;
    }

    /** Runs a function of one block on scalars. */
    private static long evaluate(Function fn, long... arguments) {
        var values = new HashMap<Value, Long>();
        for (int i = 0; i < arguments.length; i++) values.put(fn.param(i), arguments[i]);
        List<Inst> body = fn.instructions();
        for (Inst inst : body) {
            var x = new long[3];
            for (int i = 0; i < inst.operandCount(); i++)
                x[i] =
                        inst.operand(i) instanceof Constant.Scalar known
                                ? known.bits()
                                : values.get(inst.operand(i));
            int from = inst.operand(0).type().bits();
            values.put(
                    inst,
                    switch (inst.op().kind()) {
                        case ARITHMETIC -> Arithmetic.apply(inst.op(), from, x[0], x[1], x[2]);
                        case COMPARE ->
                                Arithmetic.compare(inst.comparison(), from, x[0], x[1]) ? 1L : 0L;
                        case CAST -> Arithmetic.cast(inst.op(), from, inst.type().bits(), x[0]);
                        default -> inst.is(Op.SELECT) ? x[x[0] != 0 ? 1 : 2] : x[0];
                    });
        }
        return values.get(body.getLast());
    }
}
