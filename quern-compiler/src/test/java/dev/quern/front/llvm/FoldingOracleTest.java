package dev.quern.front.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.builtin.library.Library;
import dev.quern.eval.Evaluator;
import dev.quern.front.normalize.UnusualIntegers;
import dev.quern.front.normalize.UnusualVectors;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Module;
import dev.quern.ir.verify.Verifier;
import dev.quern.options.Features;
import dev.quern.source.Source;
import dev.quern.testing.Prerequisites;
import dev.quern.testing.Tool;

import org.junit.jupiter.api.Test;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What import expands computes, in the interpreter, what LLVM's constant folder says it should. */
class FoldingOracleTest {
    private static final int ROUNDS = Prerequisites.FULL ? 10 : 1;
    private static final List<Integer> NARROW = List.of(1, 4, 8, 13, 24, 32, 33, 48, 63, 64);
    private static final List<Integer> ALL =
            List.of(1, 4, 13, 24, 33, 63, 64, 65, 96, 100, 128, 200);

    private final Random random = new Random(1);
    private final List<String> bodies = new ArrayList<>();

    private String number(int bits) {
        BigInteger top = BigInteger.ONE.shiftLeft(bits);
        return switch (random.nextInt(8)) {
            case 0 -> top.subtract(BigInteger.ONE).toString();
            case 1 -> top.shiftRight(1).toString();
            case 2 -> new BigInteger(random.nextInt(bits + 1), random).toString();
            default -> new BigInteger(bits, random).toString();
        };
    }

    private String typed(int bits) {
        return "i" + bits + " " + number(bits);
    }

    private String real() {
        double[] edges = {
            0.0,
            -0.0,
            1.5,
            -2.5,
            Double.NaN,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            Float.MIN_VALUE
        };
        double value =
                random.nextBoolean()
                        ? edges[random.nextInt(edges.length)]
                        : (float) (random.nextGaussian() * 300);
        return "0x%016X".formatted(Double.doubleToLongBits(value));
    }

    /** Adds a case whose lines leave an integer of this width in %r. All its bits count. */
    @SuppressWarnings("AnnotateFormatMethod") // Cases share formats.
    private void add(int bits, String format, Object... arguments) {
        var body = new StringBuilder(format.formatted(arguments).replace("; ", "\n"));
        int words = Math.ceilDiv(bits, 64);
        String narrow = bits > 64 ? "trunc" : bits < 64 ? "zext" : "bitcast";
        body.append("\n%h0 = add i64 0, 0\n");
        for (int i = 0; i < words; i++) {
            body.append(
                    "%%s%1$d = lshr i%2$d %%r, %3$d; %%t%1$d = %4$s i%2$d %%s%1$d to i64; %%m%1$d = mul i64 %%h%1$d, 31; %%h%5$d = add i64 %%m%1$d, %%t%1$d; "
                            .formatted(i, bits, 64 * i, narrow, i + 1)
                            .replace("; ", "\n"));
        }
        bodies.add(body + "ret i64 %h" + words + "\n");
    }

    @Test
    void integersOfAnyWidth() {
        for (int round = 0; round < ROUNDS; round++) {
            for (int n : ALL) {
                for (String op : "add sub mul and or xor udiv urem sdiv srem".split(" ", -1)) {
                    add(n, "%%r = %s %s, %s", op, typed(n), number(n));
                }
                for (String op : List.of("shl", "lshr", "ashr"))
                    add(n, "%%r = %s %s, %d", op, typed(n), random.nextInt(n));
                for (String relation : "eq ne slt sle sgt uge ult".split(" ", -1)) {
                    String left = number(n);
                    add(
                            1,
                            "%%r = icmp %s i%d %s, %s",
                            relation,
                            n,
                            left,
                            random.nextInt(4) == 0 ? left : number(n));
                }
                for (int to : ALL) {
                    if (to != n)
                        add(
                                to,
                                "%%r = %s %s to i%d",
                                to < n ? "trunc" : random.nextBoolean() ? "zext" : "sext",
                                typed(n),
                                to);
                }
                if (n % 8 == 0) {
                    add(
                            8,
                            "%%p = alloca [32 x i8]; store i256 -1, ptr %%p; store %s, ptr %%p, align 1; %%q = getelementptr i8, ptr %%p, i32 %d; %%r = load i8, ptr %%q",
                            typed(n),
                            n / 8 - round % 2);
                }
                add(
                        n,
                        "%%p = alloca i%1$d; store %2$s, ptr %%p; %%r = load i%1$d, ptr %%p",
                        n,
                        typed(n));
                add(
                        n,
                        "br label %%a; a:; %%v = phi i%1$d [ %2$s, %%0 ]; switch i%1$d %%v, label %%b [ i%1$d -1, label %%c ]; b:; br label %%c; c:; %%r = phi i%1$d [ 0, %%a ], [ %%v, %%b ]",
                        n,
                        number(n));
                for (String op : List.of("smin", "smax", "umin", "umax"))
                    add(
                            n,
                            "%%r = call i%2$d @llvm.%1$s.i%2$d(%3$s, %4$s)",
                            op,
                            n,
                            typed(n),
                            typed(n));
                add(n, "%%r = call i%1$d @llvm.abs.i%1$d(%2$s, i1 false)", n, typed(n));
                add(
                        n,
                        "%%a = insertelement %2$s, %3$s, i64 1; %%b = shufflevector <2 x i%1$d> %%a, %4$s, <2 x i32> <i32 1, i32 2>; "
                                + "%%c = mul <2 x i%1$d> %%a, %%b; %%d = icmp slt <2 x i%1$d> %%c, %%a; %%e = select <2 x i1> %%d, <2 x i%1$d> %%c, <2 x i%1$d> %%b; "
                                + "%%f = call i%1$d @llvm.vector.reduce.add.v2i%1$d(<2 x i%1$d> %%e); %%i = icmp slt i%1$d %%f, 0; "
                                + "%%j = zext i1 %%i to i32; %%g = extractelement <2 x i%1$d> %%c, i32 %%j; %%r = xor i%1$d %%f, %%g",
                        n,
                        vector(2, n),
                        typed(n),
                        vector(2, n));
                if (n > 128) continue;
                for (String sign : List.of("s", "u")) {
                    add(
                            32,
                            "%%f = %sitofp %s to float; %%r = bitcast float %%f to i32",
                            sign,
                            typed(n));
                    add(
                            64,
                            "%%f = %sitofp %s to double; %%r = bitcast double %%f to i64",
                            sign,
                            typed(n));
                    add(
                            n,
                            "%%f = %1$sitofp %2$s to double; %%g = fmul double %%f, 0.75; %%r = fpto%1$si double %%g to i%3$d",
                            sign,
                            typed(n),
                            n);
                }
            }
        }
        compare();
    }

    @Test
    void integerIntrinsics() {
        for (int round = 0; round < ROUNDS; round++) {
            for (int n : NARROW) {
                String call = "%%r = call i" + n + " @llvm.%s.i" + n + "(%s)";
                for (String op :
                        "smin smax umin umax sadd.sat uadd.sat ssub.sat usub.sat".split(" ", -1))
                    add(n, call, op, typed(n) + ", " + typed(n));
                for (String op : List.of("abs", "ctlz", "cttz"))
                    add(n, call, op, typed(n) + ", i1 false");
                for (String op : List.of("ctpop", n % 16 == 0 ? "bswap" : "ctpop", "bitreverse"))
                    add(n, call, op, typed(n));
                for (String op : List.of("fshl", "fshr"))
                    add(n, call, op, typed(n) + ", " + typed(n) + ", " + typed(n));
                for (String op : List.of("scmp", "ucmp"))
                    add(8, "%%r = call i8 @llvm.%s.i8.i%d(%s, %s)", op, n, typed(n), typed(n));
                for (String op : "sadd uadd ssub usub smul umul".split(" ", -1)) {
                    String pair =
                            "%%p = call {i%2$d, i1} @llvm.%1$s.with.overflow.i%2$d(%3$s, %4$s); %%r = extractvalue {i%2$d, i1} %%p, %5$d";
                    add(n, pair, op, n, typed(n), typed(n), 0);
                    add(1, pair, op, n, typed(n), typed(n), 1);
                }
                for (String op : "add mul and or xor smin smax umin umax".split(" ", -1)) {
                    add(
                            n,
                            "%%r = call i%2$d @llvm.vector.reduce.%1$s.v5i%2$d(%3$s)",
                            op,
                            n,
                            vector(5, n));
                }
            }
        }
        compare();
    }

    private String vector(int lanes, int bits) {
        var text = new StringJoiner(", ", "<" + lanes + " x i" + bits + "> <", ">");
        for (int i = 0; i < lanes; i++) text.add(typed(bits));
        return text.toString();
    }

    @Test
    void floatsVectorsAndAggregates() {
        String bits =
                "; %%n = fcmp uno float %%f, 0.0; %%i = bitcast float %%f to i32; %%r = select i1 %%n, i32 1, i32 %%i";
        for (int round = 0; round < 10 * ROUNDS; round++) {
            add(32, "%%f = frem float %s, %s" + bits, real(), real());
            for (String op : List.of("minimum", "maximum"))
                add(
                        32,
                        "%%f = call float @llvm.%s.f32(float %s, float %s)" + bits,
                        op,
                        real(),
                        real());
            for (String op : List.of("round", "roundeven", "nearbyint"))
                add(32, "%%f = call float @llvm.%s.f32(float %s)" + bits, op, real());
            for (String op : List.of("fptosi", "fptoui"))
                add(8, "%%r = call i8 @llvm.%s.sat.i8.f32(float %s)", op, real());
            add(
                    1,
                    "%%r = call i1 @llvm.is.fpclass.f32(float %s, i32 %d)",
                    real(),
                    random.nextInt(1024));
            add(1, "%%r = fcmp %s float %s, 1.0", random.nextBoolean(), real());
            for (int[] shape :
                    new int[][] {{4, 1}, {16, 1}, {3, 8}, {1, 32}, {6, 8}, {3, 32}, {8, 16}}) {
                int n = shape[0] * shape[1];
                add(n, "%%r = bitcast %s to i%d", vector(shape[0], shape[1]), n);
                add(
                        shape[1],
                        "%%v = bitcast %s to <%d x i%d>; %%r = extractelement <%2$d x i%3$d> %%v, i64 %d",
                        typed(n),
                        shape[0],
                        shape[1],
                        random.nextInt(shape[0]));
            }
            add(
                    16,
                    "%%a = insertvalue {i8, [2 x {i70, i16}]} zeroinitializer, %s, 1, 1, 1; %%p = alloca [64 x i8], align 8; "
                            + "store {i8, [2 x {i70, i16}]} %%a, ptr %%p; %%q = getelementptr i8, ptr %%p, i64 48; %%r = load i16, ptr %%q",
                    typed(16));
        }
        compare();
    }

    /** LLVM first folds each case to a constant. One that it finds undefined is left out. */
    private void compare() {
        var text = new StringBuilder();
        for (int i = 0; i < bodies.size(); i++)
            text.append("define i64 @f")
                    .append(i)
                    .append("() {\n")
                    .append(bodies.get(i))
                    .append("}\n");
        String target = "target datalayout = \"e-i64:64\"\n";
        String folded =
                Tool.of(
                                "opt-19",
                                "-S",
                                "-passes=instsimplify,sroa,simplifycfg,instcombine<no-verify-fixpoint>,gvn,instsimplify")
                        .input(target + text)
                        .run()
                        .output();
        Module module = LlvmImport.program(Source.of("a.ll", text.toString()), Features.ALL);
        new Library(Features.ALL).link(module);
        Verifier.require(module);
        int compared = 0;
        for (Matcher m =
                        Pattern.compile("@f(\\d+)\\(\\).*\\n(?:\\w+:\\n)? +ret i64 (-?\\d+)")
                                .matcher(folded);
                m.find(); ) {
            int number = Integer.parseInt(m.group(1));
            Function fn = module.function("f" + number);
            for (Inst inst : fn.instructions()) {
                assertFalse(
                        UnusualIntegers.isUnusual(inst.type())
                                || UnusualVectors.isUnusual(inst.type()),
                        bodies.get(number));
            }
            assertEquals(
                    Constant.i64(Long.parseLong(m.group(2))),
                    new Evaluator(fn, true).call(List.of()),
                    bodies.get(number));
            compared++;
        }
        assertTrue(compared > 0.9 * bodies.size(), compared + " of " + bodies.size());
    }
}
