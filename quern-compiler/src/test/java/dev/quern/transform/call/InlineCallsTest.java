package dev.quern.transform.call;

import static dev.quern.transform.PassAssertions.assertPass;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.source.BuildException;
import dev.quern.transform.Costs;
import dev.quern.transform.Pass;
import dev.quern.transform.PassAssertions;
import dev.quern.transform.PassDriver;
import dev.quern.transform.pipeline.Pipeline;

import org.junit.jupiter.api.Test;

import java.util.List;

class InlineCallsTest {
    private final Pass inline = new InlineCalls(Pipeline.cleanUp());

    @Test
    void aSmallCalleeIsInlinedAndGoesButNoinlineIsHonoured() {
        assertPass(
                inline,
                """
                - define i32 @twice(i32 %x) {
                -   %r = add i32 %x, %x
                -   ret i32 %r
                - }
                  define i32 @kept(i32 %x) noinline {
                    ret i32 %x
                  }
                  define spir_kernel void @k(i32 %x, ptr addrspace(1) %p) {
                -   %a = call i32 @twice(i32 %x)
                +   %a = add i32 %x, %x
                    %b = call i32 @kept(i32 %a)
                    store i32 %b, ptr addrspace(1) %p, align 4
                    ret void
                  }
                """);
    }

    @Test
    void aBarrierIsInlinedInSpiteOfNoinline() {
        assertPass(
                inline,
                """
                - define void @wait() noinline {
                -   call void @quern.barrier(i32 1)
                -   ret void
                - }
                  define spir_kernel void @k() {
                -   call void @wait()
                +   call void @quern.barrier(i32 1)
                    ret void
                  }
                """);
    }

    /** Each level calls the one below twice, so inlining all would make 2^40 copies. */
    private static Module doubling(String leaf) {
        var text =
                new StringBuilder(
                        "define void @f0(ptr addrspace(1) %p) {\n" + leaf + "\nret void\n}\n");
        for (int level = 1; level <= 40; level++) {
            String call = "call void @f" + (level - 1) + "(ptr addrspace(1) %p)\n";
            text.append(level == 40 ? "define spir_kernel" : "define");
            text.append(
                    " void @f"
                            + level
                            + "(ptr addrspace(1) %p) {\n"
                            + call
                            + call
                            + "ret void\n}\n");
        }
        return PassAssertions.read(text.toString());
    }

    @Test
    void growthStopsAtTheBudget() {
        Module module = doubling("store volatile i32 1, ptr addrspace(1) %p, align 4");
        new PassDriver().run(List.of(inline), module);
        long size = module.functions().stream().mapToLong(Costs::of).sum();
        assertTrue(size < 20_000, "size " + size);
    }

    @Test
    void inliningThatCannotBeAvoidedHasALimit() {
        Module module = doubling("call void @quern.barrier(i32 1)");
        var refusal = assertThrows(BuildException.class, () -> new InlineCalls().run(module));
        assertEquals(
                "function 'f17' grows past the limit of 1000000 operations",
                refusal.diagnostics().getFirst().message());
    }

    private static Module chain(int length, String step) {
        var text = new StringBuilder("define void @f0(ptr addrspace(1) %p) {\nret void\n}\n");
        for (int level = 1; level <= length; level++) {
            text.append(level == length ? "define spir_kernel" : "define");
            text.append(" void @f" + level + "(ptr addrspace(1) %p) {\n" + step);
            text.append("\ncall void @f" + (level - 1) + "(ptr addrspace(1) %p)\nret void\n}\n");
        }
        return PassAssertions.read(text.toString());
    }

    @Test
    void aLongChainOfCallsIsInlinedInPieces() {
        Module module = chain(1000, "store volatile i32 1, ptr addrspace(1) %p, align 4");
        new InlineCalls().run(module);
        for (Function fn : module.functions()) assertTrue(Costs.of(fn) < 100, fn.name());
        assertTrue(module.functions().size() < 30);
    }

    @Test
    void aLongChainThatMustBeInlinedHasALimit() {
        Module module = chain(1500, "call void @quern.barrier(i32 1)");
        var refusal = assertThrows(BuildException.class, () -> new InlineCalls().run(module));
        assertTrue(refusal.getMessage().contains("limit of 4000000 inlined operations"));
    }
}
