package dev.quern.back.simd;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.back.StepAssertions;
import dev.quern.back.simd.emit.OrderForRegisters;
import dev.quern.back.simd.isa.Processor;
import dev.quern.ir.Function;
import dev.quern.ir.Inst;

import org.junit.jupiter.api.Test;

import java.util.HashSet;
import java.util.List;

class OrderForRegistersTest {
    private static final int STEPS = 20;
    private static final OrderForRegisters PASS = new OrderForRegisters(Processor.named("avx2"));

    /** Chains that each square a vector again and again, written a step at a time. */
    private static Function chains(int count, String product, String type) {
        var text = new StringBuilder("define void @f(ptr %p) {\nentry:\n");
        for (int step = 0; step <= STEPS + 1; step++) {
            for (int chain = 0; chain < count; chain++) {
                String line =
                        step == 0
                                ? "NEXT = load volatile TYPE, ptr %p, align 4"
                                : step <= STEPS
                                        ? "NEXT = " + product + " TYPE LAST, LAST"
                                        : "store volatile TYPE LAST, ptr %p, align 4";
                text.append(
                                line.replace("TYPE", type)
                                        .replace("NEXT", "%c" + chain + "s" + step)
                                        .replace("LAST", "%c" + chain + "s" + (step - 1)))
                        .append('\n');
            }
        }
        return StepAssertions.read(text + "ret void\n}\n").functions().getFirst();
    }

    private static List<Inst> accessesOf(Function fn) {
        return fn.instructions().stream().filter(inst -> !inst.op().isPure()).toList();
    }

    @Test
    void chainsThatOverflowTheRegistersGoInTurns() {
        Function fn = chains(32, "fmul", "<8 x float>");
        List<Inst> before = fn.instructions();
        List<Inst> accesses = accessesOf(fn);
        assertTrue(PASS.run(fn));
        List<Inst> after = fn.instructions();
        Inst endOfFirst = before.get(32 * STEPS);
        Inst startOfLast = before.get(63);
        assertTrue(after.indexOf(endOfFirst) < after.indexOf(startOfLast));
        assertEquals(accesses, accessesOf(fn));
        var done = new HashSet<Inst>();
        for (Inst inst : after) {
            assertTrue(inst.users().stream().noneMatch(done::contains));
            done.add(inst);
        }
        assertEquals(new HashSet<>(before), done);
    }

    @Test
    void chainsThatFitAndIntegersStayAsTheyAre() {
        assertFalse(PASS.run(chains(16, "fmul", "<8 x float>")));
        assertFalse(PASS.run(chains(32, "mul", "<8 x i32>")));
    }
}
