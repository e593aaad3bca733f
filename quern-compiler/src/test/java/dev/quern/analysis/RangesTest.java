package dev.quern.analysis;

import static dev.quern.analysis.IntRangeTest.contains;
import static dev.quern.analysis.IntRangeTest.interesting;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.eval.Arithmetic;
import dev.quern.ir.Block;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;
import dev.quern.ir.Op;
import dev.quern.ir.Value;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

class RangesTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 1000);

    /** The bounds of the index in the last store, or "any". */
    private static String bounds(String body, Ranges.Launch launch) {
        Function fn = Snippets.kernel(body);
        Inst store = Snippets.last(fn, Op.STORE);
        IntRange range = new Ranges(fn, launch).at(store.operand(1), store.parent());
        return range.isAny() ? "any" : range.min() + ".." + range.max();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    *p = (n & 15) * 4 + 1;                                   | 1..61
                    *p = (char)n;                                            | -128..127
                    *p = min(max(n, -3), 9);                                 | -3..9
                    *p = n % 10;                                             | -9..9
                    *p = (uint)n % 10 - 2;                                   | -2..7
                    *p = (short)n / 256;                                     | -128..127
                    *p = n >> 28;                                            | -8..7
                    *p = 1 << (n & 3);                                       | 1..8
                    *p = (uint)n < 50 ? n : 0;                               | 0..49
                    if (n >= 0 && n < 100) *p = n + 1;                       | 1..100
                    if (n < 100) *p = n - 1;                                 | any
                    if (m < 10 && n > 0 && n < m) *p = n;                    | 1..8
                    for (int i = 0; i < n; i++) p[m] = i;                    | 0..2147483646
                    for (int i = 0; i <= n; i++) p[m] = i;                   | any
                    for (int i = 0; i < (n & 255); i += 4) p[m] = i;         | 0..252
                    for (int i = n & 63; i > 0; i--) p[m] = i;               | 1..63
                    for (int i = 3; i != 3000; i += 3) p[m] = i;             | 3..2999
                    for (int i = 0; i < 900; i += (n & 7) + 1) p[m] = i;     | 0..899
                    *p = get_local_id(1) * 16 + get_local_id(0);             | 0..127
                    for (int i = get_local_id(0); i < 99; i += get_local_size(0)) p[m] = i; | 0..98
                    *p = get_global_id(0) / 2;                               | 0..500
                    """)
    void boundsAtAUse(String body, String expected) {
        assertEquals(expected, bounds(body, new Ranges.Launch(1000, List.of(16, 8, 1))));
    }

    @Test
    void idsAreUnknownWithoutALaunch() {
        assertEquals("any", bounds("*p = get_local_id(0);", Snippets.ANY_LAUNCH));
    }

    @Test
    void theQuickAnswerIgnoresBranches() {
        Inst store = Snippets.last(Snippets.kernel("if (n == 8) *p = n * 12;"), Op.STORE);
        assertEquals(IntRange.aligned(32, 2), Ranges.of(store.operand(1)));
    }

    @Test
    void everyValueInARandomLoopIsInRange() {
        var random = new Random(1);
        for (int round = 0; round < ROUNDS; round++) {
            int bits = List.of(8, 8, 32, 64).get(round % 4);
            String text = randomLoop(random, bits);
            Function fn = Snippets.parse(text);
            var ranges = new Ranges(fn, Snippets.ANY_LAUNCH);
            var claims = new HashMap<List<Object>, IntRange>();
            for (int run = 0; run < 4; run++) {
                var values = new HashMap<Value, Long>();
                for (Value param : fn.params()) values.put(param, interesting(random, bits));
                Block block = fn.entry();
                for (int step = 0; step < 200 && block.terminator().op() != Op.RET; step++) {
                    Block here = block;
                    for (Inst inst : block) {
                        if (inst.op() == Op.PHI) continue;
                        for (Value used : inst.operands()) {
                            IntRange range =
                                    claims.computeIfAbsent(
                                            List.of(used, here), _ -> ranges.at(used, here));
                            long value = valueOf(used, values);
                            assertTrue(
                                    contains(range, value),
                                    () -> used + " = " + value + " in\n" + text);
                        }
                        if (inst.op().isTerminator()) block = follow(inst, values);
                        else values.put(inst, evaluate(inst, values));
                    }
                }
            }
        }
    }

    /** Two counters, a test at the top or the bottom or both, and a branch in the body. */
    private static String randomLoop(Random random, int bits) {
        var names = new ArrayList<>(List.of("%a", "%b"));
        var text = new StringBuilder();
        String template =
                """
                define void @f(iN %a, iN %b) {
                entry:
                  %s = OP iN ANY, NUMBER
                  %t = OP iN ANY, ANY
                  br label %head
                head:
                  %i = phi iN [ ANY, %entry ], [ %next, %latch ]
                  %j = phi iN [ %t, %entry ], [ %k, %latch ]
                  %top = icmp RELATION iN %i, ANY
                  br i1 %top, label %body, label EXIT
                body:
                  %x = OP iN %j, ANY
                  %next = STEP iN %i, ANY
                  %c = icmp RELATION iN ANY, ANY
                  %d = icmp RELATION iN ANY, ANY
                  %both = LOGIC i1 %c, %d
                  %y = select i1 %d, iN ANY, iN ANY
                  br i1 %both, label %then, label %latch
                then:
                  %z = OP iN ANY, ANY
                  br label %latch
                latch:
                  %k = phi iN [ %y, %body ], [ %z, %then ]
                  %bottom = icmp RELATION iN %next, ANY
                  br i1 %bottom, label %head, label EXIT
                exit:
                  ret void
                }
                """;
        for (String line : template.lines().toList()) {
            String stay = line.contains("%top,") ? "%body" : "%head";
            for (String word : line.replace("iN", "i" + bits).splitWithDelimiters("[A-Z]+", -1)) {
                String number = Long.toString(Arithmetic.signed(bits, interesting(random, bits)));
                text.append(
                        switch (word) {
                            case "NUMBER" -> number;
                            case "ANY" ->
                                    random.nextBoolean()
                                            ? number
                                            : names.get(random.nextInt(names.size()));
                            case "OP" -> pick(random, "add sub mul and or xor sdiv udiv srem urem");
                            case "STEP" -> pick(random, "add add sub");
                            case "LOGIC" -> pick(random, "and or");
                            case "RELATION" ->
                                    pick(random, "eq ne slt sle sgt sge ult ule ugt uge");
                            case "EXIT" -> random.nextBoolean() ? "%exit" : stay;
                            default -> word;
                        });
            }
            text.append('\n');
            if (line.matches("  %([stjxyk]|next) .*")) names.add(line.trim().split(" ", 2)[0]);
            if (line.startsWith("  %j")) names.add("%i");
        }
        return text.toString();
    }

    private static String pick(Random random, String words) {
        List<String> choices = List.of(words.split(" "));
        return choices.get(random.nextInt(choices.size()));
    }

    private static long valueOf(Value value, Map<Value, Long> values) {
        return value instanceof Constant.Scalar known ? known.bits() : values.get(value);
    }

    private static long evaluate(Inst inst, Map<Value, Long> values) {
        long x = valueOf(inst.operand(0), values);
        long y = valueOf(inst.operand(1), values);
        int bits = inst.operand(0).type().bits();
        return switch (inst.op()) {
            case ICMP -> Arithmetic.compare(inst.comparison(), bits, x, y) ? 1 : 0;
            case SELECT -> x != 0 ? y : valueOf(inst.operand(2), values);
            default -> Arithmetic.apply(inst.op(), bits, x, y, 0);
        };
    }

    private static Block follow(Inst branch, Map<Value, Long> values) {
        boolean first = branch.op() == Op.JUMP || valueOf(branch.operand(0), values) != 0;
        Block target = branch.block(first ? 0 : 1);
        var before = new HashMap<>(values);
        for (Inst phi : target.phis())
            values.put(phi, valueOf(phi.incoming(branch.parent()), before));
        return target;
    }
}
